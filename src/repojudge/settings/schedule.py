"""Checks a schedule without Prefect, which is slow to import, and tells when it is next due."""

import difflib
import re
from datetime import datetime
from zoneinfo import ZoneInfo, available_timezones

from cronsim import CronSim, CronSimError

from repojudge.errors import UsageError

_SHORTHANDS = {"@hourly": "0 * * * *", "@daily": "0 0 * * *", "@weekly": "0 0 * * 0", "@monthly": "0 0 1 * *"}
# Extensions such as `5L`, `LW` and `1#2`, and a sixth field, mean different things to different schedulers.
_STANDARD_FIELD = re.compile(r"([0-9*,/-]|[a-z]{3})+")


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
    try:
        next_run(" ".join(fields), "UTC")
    except (CronSimError, StopIteration) as error:
        raise UsageError(f"--cron: `{cron}` can never be due: {str(error).lower()}. {advice}") from None
    return " ".join(fields)


def next_run(cron: str, timezone: str) -> datetime:
    return next(CronSim(cron, datetime.now(ZoneInfo(timezone))))
