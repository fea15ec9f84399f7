id: licence
title: The licence is stated, standard and consistent
pass: survey
severity: major
why: Without clear terms nobody may lawfully use the code, and altered terms send every adopter to a lawyer.
fields:
  spdx:
    type: text
    by: code
    description: The SPDX expression of the licence text. Null if the text is unknown or its terms were changed.
checks:
  - id: present
    expect: The repository has a licence file, in any usual place or spelling.
    fix: Add a LICENSE file with the full text of the licence, or with a notice that the code is proprietary.
    probe: {builtin: survey.licence.present}
  - id: recognised
    severity: minor
    expect: The licence is one on the SPDX list, with its terms unchanged.
    fix: Restore the standard text, changing only the copyright line. If the terms are your own, waive this check.
    probe: {builtin: survey.licence.recognised}
  - id: manifest-agrees
    expect: The package manifest names the licence that the licence file holds.
    fix: Decide which of the two is meant, and correct the other. Registries show the manifest's.
    probe: {builtin: survey.licence.manifest_disagrees}
  - id: notices-agree
    severity: minor
    expect: The README, notices and source headers do not contradict the licence file.
    fix: Correct the stale statement. For borrowed code, keep its header and say in a notice where it came from.
    guidance: |
      Compare each statement about the licence with the licence file.
      Fail when the README, a notice or a header on the project's own code names another licence, or claims terms
      that the licence does not have ("all use requires written permission" in an MIT project). Fail too when code
      under the GPL or AGPL was copied into a permissively licensed project. Quote both sides.
      These are not contradictions: "All rights reserved" in a copyright line, differing years or holders, a short
      name for the same licence, a separate licence for docs or images, and permissively licensed code that is
      marked as borrowed. Files with no header are fine. Do not give an opinion on what the law allows.
    start_from: {builtin: survey.licence.notices}
