"""Checks a schedule without Prefect, which is slow to import, and tells when it is next due."""

import difflib
import re
from datetime import datetime
from zoneinfo import ZoneInfo, available_timezones

from cronsim import CronSim, CronSimError

from repojudge.errors import UsageError

_SHORTHANDS = {"@hourly": "0 * * * *", "@daily": "0 0 * * *", "@weekly": "0 0 * * 0", "@monthly": "0 0 1 * *"}
# Schedulers disagree on a sixth field, on extensions such as `5L` and `1#2`, and on a range such as `7-7`.
_STANDARD_FIELD = re.compile(r"(?!.*\b0*(\w+)-0*\1\b)([0-9*,/-]|[a-z]{3})+")


def checked_timezone(name: str) -> str:
    known = {zone.lower(): zone for zone in available_timezones() - {"localtime", "Factory"}}
    if name.strip().lower() not in known:
        near = difflib.get_close_matches(name.lower(), known, n=1)
        raise UsageError(f"--timezone: `{name}` is unknown. Give a name such as {known[near[0]] if near else 'UTC'}.")
    return known[name.strip().lower()]


def checked_cron(cron: str) -> str:
    fields = _SHORTHANDS.get(cron.strip().lower(), cron).lower().split()
    advice = "Give minute, hour, day, month and weekday, as in '0 6 * * 1-5'."
    if len(fields) != 5 or not all(map(_STANDARD_FIELD.fullmatch, fields)):
        raise UsageError(f"--cron: `{cron}` is not a standard schedule. {advice}")
    if fields[2] != "*" != fields[4] and "*" in fields[2] + fields[4]:
        raise UsageError(f"--cron: schedulers disagree on `{cron}`. Set either the day or the weekday to `*`.")
    try:
        next_run(" ".join(fields), "UTC")
    except (CronSimError, StopIteration) as error:
        raise UsageError(
            f"--cron: `{cron}` is not valid: {str(error).lower() or 'it is never due'}. {advice}"
        ) from None
    return " ".join(fields)


def next_run(cron: str, timezone: str) -> datetime:
    return next(CronSim(cron, datetime.now(ZoneInfo(timezone))))
