examples:
  - name: no licence
    files:
      README.md: "# Tally"
    expect: {present: fail, recognised: not_applicable, manifest-agrees: not_applicable}
    fields: {spdx: null}
  - name: only a LICENSES folder
    files:
      LICENSES/MIT.txt: &mit |
        Copyright (c) 2024 The Tally authors

        Permission is hereby granted, free of charge, to any person obtaining a copy
        of this software and associated documentation files (the "Software"), to deal
        in the Software without restriction, including without limitation the rights
        to use, copy, modify, merge, publish, distribute, sublicense, and/or sell
        copies of the Software, and to permit persons to whom the Software is
        furnished to do so, subject to the following conditions:

        The above copyright notice and this permission notice shall be included in all
        copies or substantial portions of the Software.

        THE SOFTWARE IS PROVIDED "AS IS", WITHOUT WARRANTY OF ANY KIND, EXPRESS OR
        IMPLIED, INCLUDING BUT NOT LIMITED TO THE WARRANTIES OF MERCHANTABILITY,
        FITNESS FOR A PARTICULAR PURPOSE AND NONINFRINGEMENT. IN NO EVENT SHALL THE
        AUTHORS OR COPYRIGHT HOLDERS BE LIABLE FOR ANY CLAIM, DAMAGES OR OTHER
        LIABILITY, WHETHER IN AN ACTION OF CONTRACT, TORT OR OTHERWISE, ARISING FROM,
        OUT OF OR IN CONNECTION WITH THE SOFTWARE OR THE USE OR OTHER DEALINGS IN THE
        SOFTWARE.
      package.json: '{"name": "tally", "license": "MIT"}'
    expect: {present: pass, recognised: pass, manifest-agrees: pass}
    fields: {spdx: MIT}
  - name: a source file is not a licence
    files:
      license.py: print("licence server")
    expect: {present: fail}
  - name: terms of the project's own
    files:
      COPYING: Copyright 2024 The Tally authors. For evaluation only; do not redistribute.
    expect: {present: pass, recognised: {status: fail, at: [COPYING:1]}}
    fields: {spdx: null}
  - name: the manifest names another licence
    files:
      licence.md: *mit
      pyproject.toml: |
        [project]
        name = "tally"
        license = "Apache-2.0"
    expect: {recognised: pass, manifest-agrees: {status: fail, at: [pyproject.toml:3]}}

  - name: the README names another licence
    files:
      LICENSE: *mit
      README.md: |
        # Tally
        Counts things.

        ## Licence
        Tally is released under the GNU General Public License, version 3.
      src/Tally.php: |
        <?php
        final class Tally {}
    expect: {notices-agree: fail}
  - name: a header on the project's own code forbids copying
    files:
      LICENSE: *mit
      src/main/java/org/tally/Ledger.java: |
        /*
         * Copyright 2024 The Tally authors. Proprietary and confidential.
         * No licence is granted to copy or distribute this file.
         */
        package org.tally;

        public class Ledger {}
    expect: {notices-agree: fail}
  - name: borrowed code under another permissive licence, marked as such
    files:
      LICENSE: *mit
      NOTICE: |
        glob.go is adapted from the Go standard library, under the BSD 3-Clause licence.
      glob.go: |
        // Adapted from path/filepath. Copyright 2010 The Go Authors.
        // Use of that code is governed by a BSD-style license; see NOTICE.
        package tally
    expect: {notices-agree: pass}
  - name: all rights reserved, and a separate licence for the docs
    files:
      LICENSE: *mit
      README.md: |
        # Tally
        The code is under the MIT licence. The pictures in the manual are under CC BY 4.0.
      lib/tally.js: |
        // Copyright 2019 The Tally authors. All rights reserved. MIT licence.
        module.exports = (items) => items.length;
    expect: {notices-agree: pass}
