import re
import textwrap
from importlib.metadata import distribution
from pathlib import Path

import pytest


def installed_licence(package):
    """Real texts, from packages that we depend on."""
    return next(file for file in distribution(package).files if file.name.startswith("LICENSE")).read_text()


MIT = (Path(__file__).parents[3] / "LICENSE").read_text()
BSD = installed_licence("click")
APACHE = installed_licence("prometheus-client")
TEXTS = {"MIT": MIT, "BSD-3-Clause": BSD, "Apache-2.0": APACHE}
COMMON = Path("/usr/share/common-licenses")


def paragraphs(text):
    return [" ".join(paragraph.split()) for paragraph in re.split(r"\n\s*\n", text) if paragraph.strip()]


def replaced(text, old, new):
    flat = "\n\n".join(paragraphs(text))
    assert old in flat
    return flat.replace(old, new, 1)


@pytest.fixture
def spdx(check):
    def run(files):
        seen = check("licence/recognised", files if isinstance(files, dict) else {"LICENSE": files})
        assert seen.status == ("pass" if seen.fields["spdx"] else "fail")
        return seen.fields["spdx"]

    return run


@pytest.mark.parametrize(
    "path",
    [
        "LICENSE",
        "LICENCE",
        "licence.md",
        "License.txt",
        "LICENSE.rst",
        "COPYING",
        "COPYING.txt",
        "COPYRIGHT",
        "UNLICENSE",
        "LICENSE-MIT",
        "MIT-LICENSE.txt",
        "LICENSE.MIT",
        "LICENSES/MIT.txt",
        "licenses/mit",
        "docs/LICENSE.md",
        ".github/LICENSE",
    ],
)
def test_a_licence_is_found_in_any_usual_place_or_spelling(check, spdx, path):
    assert check("licence/present", {path: MIT}).status == "pass"
    assert spdx({path: MIT}) == "MIT"


@pytest.mark.parametrize(
    "path", ["vendor/lib/LICENSE", "node_modules/x/LICENSE", "tests/data/LICENSE", "license.py", "THIRD-PARTY-LICENSES"]
)
def test_someone_elses_licence_is_not_the_projects(check, path):
    assert check("licence/present", {path: MIT, "a.py": ""}).status == "fail"


AS_KEPT = {
    "as it is": lambda text: text,
    "narrow": lambda text: "\n\n".join(textwrap.fill(each, 38, break_on_hyphens=False) for each in paragraphs(text)),
    "one line": lambda text: " ".join(text.split()),
    "markdown": lambda text: "# Licence\n\n" + "\n>\n".join(f"> **{each}**" for each in paragraphs(text)),
    "commented": lambda text: textwrap.indent(text, " * "),
    "titled": lambda text: f"The Tally licence\n=====\n\nCopyright © 2019-2025 Ana Núñez <ana@tally.org>\n\n{text}",
    "reserved": lambda text: f"Copyright (c) 2020, Commercial Metals Inc.\nAll rights reserved.\n\n{text}",
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "typographic": lambda text: re.sub(r'"([^"]*)"', "\u201c\\1\u201d", text),
    "british": lambda text: text.replace("License", "Licence"),
    "with a note": lambda text: f"{text}\n\nThis product bundles glob.c. Its authors say that you must not sell it.",
}


@pytest.mark.parametrize("keep", AS_KEPT.values(), ids=AS_KEPT)
@pytest.mark.parametrize("name", TEXTS)
def test_a_licence_is_named_as_people_keep_it(spdx, name, keep):
    assert spdx(keep(TEXTS[name])) == name


@pytest.mark.skipif(not COMMON.is_dir(), reason="Debian's licence texts are not installed")
@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"COPYING": "GPL-2"}, "GPL-2.0"),
        ({"COPYING": "GPL-3"}, "GPL-3.0"),
        ({"COPYING": "GPL-3", "COPYING.LESSER": "LGPL-3"}, "LGPL-3.0"),
        ({"LICENSE": "MPL-2.0"}, "MPL-2.0"),
        ({"LICENSE": "CC0-1.0"}, "CC0-1.0"),
    ],
)
def test_long_licences(spdx, files, expected):
    assert spdx({path: (COMMON / name).read_text() for path, name in files.items()}) == expected


def test_two_licences_side_by_side(spdx):
    pair = {"LICENSE-APACHE": APACHE, "LICENSE-MIT": MIT}
    assert spdx(pair) == "Apache-2.0 OR MIT"
    assert spdx(pair | {"LICENSE": "Use either LICENSE-APACHE or LICENSE-MIT."}) == "Apache-2.0 OR MIT"
    assert spdx(pair | {"package.json": '{"license": "(MIT AND Apache-2.0)"}'}) == "MIT AND Apache-2.0"
    assert spdx(f"{MIT}\n\n-----\n\n{BSD}") == "MIT AND BSD-3-Clause"
    assert spdx(f"You may use this under either licence, at your option.\n\n{MIT}\n{APACHE}") == "MIT OR Apache-2.0"
    assert spdx({"LICENSE": BSD, "LICENSE.jquery": MIT}) == "BSD-3-Clause"


ADDED = [
    "The Software may not be used for military purposes.",
    "Commercial use requires a paid licence from the authors.",
    "Companies with more than fifty employees are excluded from this grant.",
    "Each user has to send the author a postcard.",
    "You must display our logo in your product.",
]


@pytest.mark.parametrize("clause", ADDED)
@pytest.mark.parametrize("name", TEXTS)
def test_an_added_clause_loses_the_id_wherever_it_stands(spdx, name, clause):
    parts = paragraphs(TEXTS[name])
    for index in sorted({1, 2, len(parts) // 2, len(parts)}):
        assert spdx("\n\n".join([*parts[:index], clause, *parts[index:]])) is None, index


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("MIT", "is hereby granted", "is hereby not granted"),
        ("MIT", "shall be included", "shall not be included"),
        ("MIT", "and/or sell copies", "and/or copies"),
        ("MIT", "free of charge, ", ""),
        ("MIT", "copy of this software", "copy of this software for non-commercial use"),
        ("MIT", "BUT NOT LIMITED", "BUT LIMITED"),
        ("BSD-3-Clause", "are permitted", "are not permitted"),
        ("BSD-3-Clause", "may be used", "may not be used"),
        ("BSD-3-Clause", "with or without modification", "with or modification"),
        ("Apache-2.0", "You may reproduce and distribute", "You may not reproduce and distribute"),
        ("Apache-2.0", "irrevocable copyright", "revocable copyright"),
        ("Apache-2.0", "does not grant permission", "does grant permission"),
    ],
)
def test_a_changed_word_loses_the_id(spdx, name, old, new):
    assert spdx(replaced(TEXTS[name], old, new)) is None


@pytest.mark.parametrize(
    ("name", "opening"),
    [
        ("MIT", "The above copyright"),
        ("MIT", "THE SOFTWARE IS"),
        ("BSD-3-Clause", "1."),
        ("BSD-3-Clause", "THIS SOFTWARE IS"),
        ("Apache-2.0", "3. Grant of Patent"),
        ("Apache-2.0", "9. Accepting"),
    ],
)
def test_a_removed_clause_loses_the_id(spdx, name, opening):
    kept = [each for each in paragraphs(TEXTS[name]) if not each.startswith(opening)]
    assert len(kept) == len(paragraphs(TEXTS[name])) - 1
    assert spdx("\n\n".join(kept)) is None


def test_the_finding_cites_the_added_clause(check):
    seen = check("licence/recognised", {"LICENSE": f"{MIT}\n{ADDED[0]}\n"})
    assert seen.check.evidence[0].quote == ADDED[0]


@pytest.mark.parametrize(
    ("text", "declared", "status"),
    [
        (APACHE, "Apache License, Version 2.0", "pass"),
        (BSD, "BSD", "pass"),
        (MIT, "(MIT OR GPL-3.0-only)", "pass"),
        (BSD, "BSD-2-Clause", "fail"),
        (MIT, "ISC", "fail"),
        (MIT, "SEE LICENSE IN LICENSE", "not_applicable"),
    ],
    ids=lambda value: value[:30],
)
def test_the_manifest_is_compared_with_the_text(check, text, declared, status):
    files = {"LICENSE": text, "package.json": f'{{"license": "{declared}"}}'}
    assert check("licence/manifest-agrees", files).status == status
