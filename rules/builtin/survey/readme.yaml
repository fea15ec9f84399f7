id: readme
title: A README says what this is and how to use it
pass: survey
severity: major
why: It is the first page that a user, a new colleague or an auditor reads, and often the only one.
fields:
  kind:
    type: enum
    values: [library, service, cli, other]
    description: >-
      What the repository mainly delivers: code that others import (library), a program that keeps running and
      answers requests or jobs (service), a command that people run (cli), or something else.
checks:
  - id: present
    expect: The repository has a README that is not empty.
    fix: Add a README.md that says what the project is, and how to install, run and test it.
    probe: {builtin: survey.readme.present}
  - id: links-resolve
    severity: minor
    expect: Each relative link and image in the README leads to a file or folder of the repository.
    fix: Point the link at the file's present path, in the same letter case, or remove it.
    probe: {builtin: survey.readme.broken_links}
  - id: gets-you-started
    expect: The README says what the project is, and how to install, run and test it.
    fix: Open with one sentence on what it does, then give the commands to install it, run it and run its tests.
    guidance: |
      Read the whole README as someone who has just cloned the repository, and look for four answers: what is
      this, how do I install it, how do I run or call it, and how do I run its tests.
      A command or a short sample is an answer. So is a link to a page that gives one, such as a contributor guide
      for the tests; open the page if it is in the repository. For a library, a usage sample answers "run".
      Fail when there is no statement of purpose, when a reader could not get it running, or when the text is
      still a generator's template. Name each missing answer. If only the test command is missing and it is the
      usual one for the language (`go test ./...`, `npm test`, `mvn test`, `pytest`), pass and mention it.
      Do not judge length, tone or badges, nor whether the commands work: another rule does that.
    start_from: {builtin: survey.readme.opening}
