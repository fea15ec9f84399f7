"""Finds secrets and masks them, keeping line numbers."""

import os
import re
from dataclasses import dataclass
from typing import Literal

MASK = "REDACTED_SECRET"
Certainty = Literal["certain", "likely", "placeholder"]

_TOKENS = re.compile(
    r"AKIA[0-9A-Z]{16}|gh[pousr]_[A-Za-z0-9]{36,}|sk-[A-Za-z0-9_-]{32,}|(?<=://)[^/\s:@]+:[^/\s@]+(?=@)"
)


@dataclass(frozen=True, slots=True)
class SecretHit:
    path: str
    line: int
    kind: str
    certainty: Certainty


def mask_file(path: str, text: str) -> tuple[str, list[SecretHit]]:
    hits = [SecretHit(path, text.count("\n", 0, m.start()) + 1, "token", "likely") for m in _TOKENS.finditer(text)]
    return _TOKENS.sub(MASK, text), hits


def mask(text: str) -> str:
    for name, value in os.environ.items():
        if name.endswith(("_KEY", "_TOKEN", "_SECRET", "_PASSWORD")) and len(value) >= 8:
            text = text.replace(value, MASK)
    return _TOKENS.sub(MASK, text)
