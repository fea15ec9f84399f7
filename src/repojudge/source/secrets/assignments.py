"""Secrets that only their place gives away: a value under a secret's name, or a password in a URL."""

import functools
import re
from collections.abc import Iterator

import re2

from repojudge.source.secrets.values import BYTEWISE, Certainty, Found, Role, is_reference, is_stand_in, looks_random

_PASSWORD = r"pass(?:word|wd|phrase)|[_.-]pwd?|[_.-]pass"
_KEY = r"(?:api|app|access|secret|private|signing|encryption|master|auth|license|client|service)[_.-]?key(?:_base)?"
_NAME = rf"(?i:{_PASSWORD}|secret|{_KEY}|token|credentials?|_auth)"
_QUOTED = r"""(?:[bru@]?"((?:[^"\\\n]|\\.){4,})"|[bru]?'((?:[^'\\\n]|\\.){4,})'|`([^`\n]{4,})`)"""
# `name = `, `"name": `, `['name'] => `, `name: str = `, `name string = `, `name := `, `name == `
_GIVEN = r"""(?:["']?\]?(?::[ \t]*[\w\[\]| ]+?[ \t]| string)?[ \t]*(?:=>|:=|={1,3}|:)[ \t]*(?:\(?\n[ \t]*)?)"""
_BARE = r"""([^\s"'`#][^\s"'`]{2,}[^\s"'`,;:)\]}\\])"""

_IN_CODE = (
    rf"({_NAME})(?:{_GIVEN}{_QUOTED}|>([^<\s]{{4,}})</)"
    # getenv("DB_PASSWORD", "..."), define('API_KEY', '...'), env.TOKEN || "..."
    rf"""|(_(?:PASSWORD|PASS|SECRET|KEY|TOKEN))(?:["'][ \t]*,(?: default=)?"""
    rf"""|["']?[)\]]? (?:\|\||\?\?|\?:|or))[ \t]*{_QUOTED}"""
    r"""|;[ ]?((?i:password|pwd))=([^\s;"'`]{4,})"""
    r"""|[?&]((?i:password|secret|(?:access_)?token|(?:api_?)?key|sig))=([\w%.~+-]{16,})"""
)
_IN_SETTINGS = rf"{_IN_CODE}|({_NAME})[ \t]*(?:=[ \t]*|:[ \t]+){_BARE}"
_IN_ENV = rf"{_IN_SETTINGS}|((?i:_key|_salt))[ \t]*=[ \t]*(?:{_QUOTED}|{_BARE})"
_PATTERNS: dict[Role, str] = {"code": _IN_CODE, "settings": _IN_SETTINGS, "env": _IN_ENV, "template": _IN_ENV}
_URL = r"""://[^\s/:@"'`<>(\[]*:([^\s/"'`<>(\[][^\s/"'`<>]*)@([\w.${}\[\]-]+)"""

_IS_PASSWORD = re.compile(f"{_PASSWORD}|^pwd", re.IGNORECASE)
_PLACE = re.compile(
    r"^(?:[a-z][a-z0-9+.-]*://|arn:|os\.environ/|[./~]+[a-z_.-]+/|0x[0-9a-fA-F]{40}$)"
    r"|\.(?:json|pem|key|txt|ya?ml|html?|p12|jks|crt|php|py|js)$"
)
_CODE = re.compile(
    r"""
    ^[!*&][a-z][a-z_/-]*$                                 # a YAML tag, alias or anchor
    | ^\^[\[(.] | \\[dws] | ^[a-z_]+(?::\w+)?(?:\|[\w:,.]+)+$   # a pattern, or a validation rule
    | ^\.\$ | ^[.+,].*[.+,]$ | ^\)[,.;)+]                 # the code between two strings
    | ^(?:[a-z_.]{3}[a-z\d_.]*|[A-Za-z_.]{8,})[(\[] | ^[a-z_]+(?:\.[A-Za-z_][A-Za-z_]+\d?)+$  # an expression
    | ^--[a-z] | ^(?i:oauth|sha|base|argon|pbkdf|aes|utf|[hre]s|u?int)[-_]?\d{1,3}(?:id)?$  # a flag, or a scheme
    """,
    re.VERBOSE,
)
_WORDS = re.compile(r"[_:@#.-]*(?:[A-Za-z]+(?:[_.:/-]+[A-Za-z]+)*|[A-Z][A-Z\d]*(?:_[A-Z\d]+)+)[_:.!?]*")
_SAYS_WHAT_IT_IS = re.compile("pass|pwd|secret|key|token", re.IGNORECASE)
_PUBLIC = re.compile(rb"(?i)public|publishable|anon|site_?key|vite_|react_app_")
_LOCAL_HOST = re.compile(r"^[\w${}-]*$|^(?:127|0)\.|^\[|example|\.(?:test|local|invalid|localhost)$")
_OBVIOUS_PASSWORD = re.compile(r"(?i)(?:my_?)?(?:pass(?:word|wd)?|pwd?|secret)|[x*]+")
_SHORTEST_PASSWORD = 6
_SHORTEST_KEY = 10
_SHORTEST_PHRASE = 12
_LONGEST_VALUE = 4_000
_NAME_BYTES = 60


@functools.cache
def _compiled(pattern: str) -> "re2._Regexp[bytes]":
    return re2.compile(pattern.encode(), BYTEWISE)


def assigned_secrets(data: bytes, role: Role) -> Iterator[Found]:
    for match in _compiled(_PATTERNS[role]).finditer(data):
        groups = (group[:_LONGEST_VALUE].decode(errors="replace") for group in match.groups() if group is not None)
        name, value = next(groups).lower(), next(groups)
        if not _could_be_secret(value, name, role):
            continue
        kind, span = "password" if _IS_PASSWORD.search(name) else "key or token", match.span(match.lastindex or 0)
        whole_name = data[max(match.start() - _NAME_BYTES, 0) : span[0]].rpartition(b"\n")[2]
        if is_stand_in(value) or role == "template":
            hidden = looks_random(value) or not is_stand_in(value)
            yield Found(span[0], kind, "placeholder", (span,) if hidden else ())
        elif role == "env" and not _PUBLIC.search(whole_name) and not _is_weak(value, name):
            yield Found(span[0], f"{kind} in a .env file", "certain", (span,))
        else:
            yield Found(span[0], kind, "likely", (span,))


def _could_be_secret(value: str, name: str, role: Role) -> bool:
    if is_reference(value) or _PLACE.search(value) or not value.isascii():
        return False
    if " " in value:
        return role == "env" and bool(_IS_PASSWORD.search(name))
    if looks_random(value):
        return True
    if _WORDS.fullmatch(value):
        return len(value) >= _SHORTEST_KEY if role == "env" else _is_passphrase(value, name)
    return not _CODE.search(value) and _is_typed_secret(value, name, role)


def _is_passphrase(value: str, name: str) -> bool:
    """Words under a secret's name are mostly a label, a field's name or another setting's."""
    run_together = value.isalpha() and value.islower() and len(value) >= _SHORTEST_PHRASE
    return run_together and bool(name == "secret" or _IS_PASSWORD.search(name)) and not _SAYS_WHAT_IT_IS.search(value)


def _is_typed_secret(value: str, name: str, role: Role) -> bool:
    if _IS_PASSWORD.search(name):
        return len(value) >= _SHORTEST_PASSWORD and any(map(str.isalnum, value))
    # In code, a "token" may be a lexer's, and so anything at all.
    plausible = name != "token" or value.isalnum() or role == "env"
    return plausible and len(value) >= _SHORTEST_KEY and any(map(str.isdigit, value))


def _is_weak(value: str, name: str) -> bool:
    """What people type to get a development machine running, or a `*_KEY` that only names something."""
    if looks_random(value):
        return False
    return (
        bool(_WORDS.fullmatch(value))
        or name in ("_key", "_salt")
        or bool(re.match(r"(?i)[a-z]{0,8}\d{0,6}$|test|dev", value))
    )


def url_passwords(data: bytes, role: Role) -> Iterator[Found]:
    for match in _compiled(_URL).finditer(data):
        password, host = match[1][:_LONGEST_VALUE].decode(errors="replace"), match[2][:300].decode()
        if is_reference(password) or _OBVIOUS_PASSWORD.fullmatch(password):
            continue
        harmless = (_LOCAL_HOST.search(host) or len(password) < _SHORTEST_PASSWORD) and _is_weak(password, "")
        certainty: Certainty = "likely"
        if harmless or is_stand_in(password) or role == "template":
            certainty = "placeholder"
        elif role == "env" and not _LOCAL_HOST.search(host):
            certainty = "certain"
        yield Found(match.start(1), "password in a URL", certainty, (match.span(1),))
