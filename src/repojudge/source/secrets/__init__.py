"""Finds secrets and masks them, keeping line numbers and leaving the text parseable."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass

from repojudge.source.secrets.assignments import assigned_secrets, url_passwords
from repojudge.source.secrets.formats import private_keys, provider_tokens
from repojudge.source.secrets.values import CERTAINTIES, MASK, Certainty, Found, file_role, looks_random

__all__ = ["MASK", "Certainty", "SecretHit", "mask", "mask_file", "own_keys"]

_KEY_VARIABLE = re.compile(r"(?:^|_)(?:KEY|APIKEY|TOKEN|SECRET|PASSWORD)$|^PGPASSWORD$")
_SHORTEST_KEY = 8


@dataclass(frozen=True, slots=True)
class SecretHit:
    path: str
    line: int
    kind: str
    certainty: Certainty


def own_keys() -> list[str]:
    """The values of this process's key variables, longest first. A plain word (`postgres`) would mask other text."""
    values = {os.environ[name].strip() for name in os.environ if _KEY_VARIABLE.search(name.upper())}
    keys = (
        value for value in values if len(value) >= _SHORTEST_KEY and not (value.isalpha() and not looks_random(value))
    )
    return sorted(keys, key=len, reverse=True)


def mask(text: str) -> str:
    """For text that is not a repository's file: errors, logs, a model's words."""
    for key in own_keys():
        text = text.replace(key, MASK)
    return mask_file("", text)[0]


def mask_file(path: str, text: str, keys: Iterable[str] = ()) -> tuple[str, list[SecretHit]]:
    """`keys` are masked too, wherever they stand, unless they could be ordinary code."""
    data, role = text.encode(errors="surrogatepass"), file_role(path)
    found = [
        *private_keys(data),
        *provider_tokens(data, role),
        *url_passwords(data, role),
        *assigned_secrets(data, role),
    ]
    if found:
        text = _masked(data, found).decode(errors="surrogatepass")
    for key in keys:
        if key in text and looks_random(key):
            text = text.replace(key, MASK + "\n" * key.count("\n"))
    return text, _hits(path, data, found)


def _masked(data: bytes, found: list[Found]) -> bytes:
    parts, position = [], 0
    for start, end in sorted(span for each in found for span in each.spans):
        if start >= position:
            parts += [data[position:start], MASK.encode()]
        position = max(position, end)
    return b"".join([*parts, data[position:]])


def _hits(path: str, data: bytes, found: list[Found]) -> list[SecretHit]:
    """One for each line. A known format says more than the name that it is assigned to, so it goes first."""
    lines, line, position = {}, 1, 0
    for start in sorted(each.start for each in found):
        line += data.count(b"\n", position, start)
        lines[start], position = line, start
    best: dict[int, Found] = {}
    for each in sorted(found, key=lambda each: (not each.known_format, CERTAINTIES.index(each.certainty))):
        best.setdefault(lines[each.start], each)
    return [SecretHit(path, line, each.kind, each.certainty) for line, each in sorted(best.items())]
