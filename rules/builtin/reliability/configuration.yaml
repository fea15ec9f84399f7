id: configuration
title: What differs between deployments is a setting
pass: reliability
why: A value that is wired into the code goes to production with it.
checks:
  - id: debug-off
    expect: Debug mode is not switched on unconditionally outside development settings.
    fix: Read the flag from the environment, and default to off.
    probe: {builtin: reliability.configuration.debug_on}
  - id: no-personal-paths
    severity: minor
    expect: No code depends on a path in one developer's home folder.
    fix: Take the path from a setting, or make it relative to the project.
    probe: {builtin: reliability.configuration.personal_paths}
  - id: no-wired-hosts
    severity: minor
    expect: Hosts, connection strings and paths that differ between deployments can be changed without editing code.
    fix: Read the value from the environment or a settings file.
    guidance: |
      Each lead is an address or an absolute path that is written in the code. See how it is used, and whether
      anything can override it.
      Confirm when it names this project's own database, queue, internal service or data folder, and running the
      code somewhere else would mean editing it.
      Dismiss a default that a setting, flag or argument overrides, the one public address of a third party's API,
      a standard path of the operating system, an identifier that is never contacted, and text shown to people.
    leads: {builtin: reliability.configuration.wired_hosts}
  - id: checked-at-start
    severity: minor
    expect: A missing or malformed setting stops the program as it starts, with a message that names the setting.
    fix: Read all settings in one place at start-up, into a typed object that rejects what is missing.
    guidance: |
      You are given places that read the environment. Find the settings that the program cannot work without, such
      as credentials and addresses, and see when each is first read.
      Fail when one of them is read only while serving a request or a job, or falls back silently to an empty or
      unsafe value, so that a bad deployment starts and looks healthy. Cite that read.
      Pass when required settings are read at start-up and their absence raises an error. Optional settings with
      sound defaults may be read anywhere. A library with only optional settings is not applicable.
    start_from: {builtin: reliability.configuration.environment_reads}
