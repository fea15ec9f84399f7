"""Tells a value that could be a secret from one that only stands in for it."""

import posixpath
import re
from dataclasses import dataclass
from typing import Literal, get_args

import re2

# A bare word, so that it fits wherever a value stood: in a string, YAML, XML, a URL or a shell line.
MASK = "REDACTED_SECRET"

Certainty = Literal["certain", "likely", "placeholder"]
CERTAINTIES = get_args(Certainty)

Role = Literal["env", "template", "settings", "code"]
"""A real `.env`; a file to be copied and filled in; another whose values need no quotes; anything else."""

# Patterns run on UTF-8 bytes, one byte a letter, which is the fastest way and cannot fail on odd text.
BYTEWISE = re2.Options()
BYTEWISE.encoding = re2.Options.Encoding.LATIN1
BYTEWISE.max_mem = 64 * 1024 * 1024

_TEMPLATE_NAME = re.compile(
    r"[._-](?:example|sample|template|tmpl|tpl|dist|defaults?)(?:\.|$)|^(?:example|sample)\.env"
)
_ENV_NAME = re.compile(r"(?:^|\.)env$|^\.env[._-]|^\.(?:envrc|flaskenv)$")
_NOT_LIVE = re.compile(r"test|dev|\bci\b|e2e")
_SETTINGS_NAME = re.compile(
    r"\.(?:ya?ml|ini|cfg|conf|cnf|properties|sh|bash|zsh|txt|md|rst|npmrc|pypirc|s3cfg)$|dockerfile|makefile|^credentials$"
)
_STAND_IN = re.compile(
    r"example|sample|dummy|fake|placeholder|change[-_ ]?(?:me|this|it)|replace|insert|your|redacted|todo"
    r"|not[-_]?a?[-_]?real|[-_]here$|xxxx|\*\*\*|\.\.\.|…|(.)\1{7}",
    re.IGNORECASE,
)
_REFERENCE = re.compile(
    r"""[$#]?\{+[^{}]*(?:\}+|$) | \$\([^()]*(?:\)|$) | <[\w %?=.-]+(?:>|$) | %\(\w+\)[sd]
    | ^%[\w:()]+%$ | ^%[sdv]$ | ^\[.*\]$ | ^@[\w.]+@$ | ^ENC[(\[].* | ^\$(?:[A-Za-z_]*\d?|[A-Z_][A-Z\d_]*)$""",
    re.VERBOSE,
)
_SLOT_WORDS = re.compile(r"[A-Z]?[a-z]{3,}|[A-Z]{3,}|[\W_]")
_WORD_START = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_SPELLED = re.compile(r"(?:(?:[A-Z]+|[a-z]+)\d?(?:[_./-]|$))+")
_RANDOM_CHARS = 16


@dataclass(frozen=True, slots=True)
class Found:
    start: int
    kind: str
    certainty: Certainty
    spans: tuple[tuple[int, int], ...] = ()
    """The bytes to mask."""
    known_format: bool = False


def file_role(path: str) -> Role:
    name = posixpath.basename(path).lower()
    if name.endswith((".py", ".js", ".mjs", ".cjs", ".ts", ".go", ".java", ".php")):
        return "code"
    if _TEMPLATE_NAME.search(name):
        return "template"
    if _ENV_NAME.search(name):
        return "settings" if _NOT_LIVE.search(name) else "env"
    return "settings" if _SETTINGS_NAME.search(name) else "code"


def is_stand_in(value: str) -> bool:
    return bool(_STAND_IN.search(value))


def is_reference(value: str) -> bool:
    """Whether a program or a person is meant to put the real value here: `${TOKEN}`, `{password}`, `<key>`."""
    if MASK in value:
        return True
    # A generated password can hold `$(` or `{a}` by chance, but is not made of words.
    return bool(_REFERENCE.search(value)) and len(_SLOT_WORDS.sub("", value)) <= max(2, len(value) // 5)


def looks_random(value: str) -> bool:
    """Words make few long runs of one kind of character; generated text makes many short ones."""
    runs = _WORD_START.findall(value)
    if len(value) < _RANDOM_CHARS or not runs or _SPELLED.fullmatch(value):
        return False
    mixed = sum(map(str.isdigit, runs)) >= 3 or (sum(map(str.isupper, runs)) >= 3 and not value.isupper())
    return mixed and sum(map(len, runs)) / len(runs) < 4.5
