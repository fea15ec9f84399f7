"""TLS that is not verified, broken ciphers, fixed keys, and weak hashes or randomness near secrets."""

import re
from collections.abc import Iterator

from repojudge.analysis.manifests.settings import certain_settings
from repojudge.analysis.matching.code import Code, production_code
from repojudge.analysis.matching.sites import Site, between, keyed, operands, walk
from repojudge.analysis.places import Place, grouped
from repojudge.analysis.symbols.model import Definition
from repojudge.analysis.symbols.table import symbols
from repojudge.analysis.syntax.facts import Value
from repojudge.rules.outcomes import conclude, wired_in
from repojudge.rules.probe import Observation, ProbeContext, probe

_PASSWORD = re.compile(r"pass(?:word|wd|phrase)|pwd|(?<![a-z])(?:pass|pw)(?![a-z])", re.IGNORECASE)
_SECRET = re.compile(
    r"pass(?:word|wd|phrase|code)|pwd|token|secret|session|nonce|salt|otp|csrf|credential|signature|reset|verif|invit"
    r"|api_?key|(?<![a-z])(?:pin|iv|sid|key|sign)(?![a-z])|(?<!en)(?<!de)(?<!hash)(?<!uni)code(?![a-z])",
    re.IGNORECASE,
)
_MAKES_IDS = re.compile(
    r"(?:random|generate|gen|make|new|create)_?\w*(?:str|string|id|key|hex|chars|text|bytes)$", re.IGNORECASE
)
_NAMES_A_CALLER = re.compile(r"e_?mail|(?<![a-z])ip(?![a-z])|remote_?addr", re.IGNORECASE)
_SECURE_SOURCE = re.compile(r"secure_?random", re.IGNORECASE)
_PUBLIC = re.compile(r"PUBLIC KEY|CERTIFICATE")
_SIGNS = re.compile(r"sign|(?<![a-z])(?:sig|mac)(?![a-z])|auth(?!or\b)|integrity|tamper", re.IGNORECASE)
_PLAINLY_SECRET = re.compile(r"password|passwd|secret|token|credential|signature")
_CHECKSUM = re.compile(r"etag|checksum|cache|gravatar|fingerprint", re.IGNORECASE)


@probe
def unverified_tls(context: ProbeContext) -> Observation:
    code = production_code(context.analysis)
    return conclude(
        code,
        [
            *wired_in(code.find("unverified_tls"), "Any certificate is accepted."),
            *certain_settings(code.analysis, "unverified_tls"),
        ],
        code.find("network", "unverified_tls"),
        fault="TLS verification is switched off.",
        sound="No network client in production code has verification switched off unconditionally.",
        absent="No production code uses a TLS client.",
    )


@probe
def broken_ciphers(context: ProbeContext) -> Observation:
    code = production_code(context.analysis)
    return conclude(
        code,
        wired_in(code.find("broken_ciphers"), "This is no longer safe to use."),
        code.find("cryptography"),
        fault="A broken cipher, mode, protocol or key size is in use.",
        sound="The code that uses cryptography names no broken cipher, mode, protocol or key size.",
        absent="No production code uses a cryptography library.",
    )


@probe
def fixed_keys(context: ProbeContext) -> Observation:
    code = production_code(context.analysis)
    uses = code.find("keys")
    fixed = [site for site in uses if any(_is_literal(code, value) for value in site.values)]
    return conclude(
        code,
        wired_in(fixed, "Anyone who can read the source has this key."),
        uses,
        fault="A signing or encryption key is written in the source.",
        sound="No call that signs or encrypts is given a literal key.",
        absent="No production code signs or encrypts with a key.",
    )


def _is_literal(code: Code, value: Value) -> bool:
    if value.kind == "call" and value.text.endswith((".getBytes", ".encode", "Buffer.from")):
        return any(_is_literal(code, part) for part in operands(value)[:1])
    if value.kind == "name" and value.text == value.variable and value.parts:
        return _is_literal(code, value.parts[0]) and _assignments(code, value.variable) == 1
    return value.kind == "string" and bool(value.text) and not _PUBLIC.search(value.text)


def _assignments(code: Code, variable: str) -> int:
    """A variable of a module or package may be set again from anywhere."""
    return sum(item.target.rpartition(".")[2] == variable for file in code.files for item in file.assignments)


@probe
def weak_primitives(context: ProbeContext) -> Observation:
    code = production_code(context.analysis)
    return conclude(
        code,
        grouped(_weak_uses(code), lambda place: (place.path, place.note)),
        code.find("weak_hashes", "fast_hashes", "weak_random"),
        fault="A weak hash or a predictable generator may guard a secret.",
        sound="No fast hash or predictable generator is used near a password, token or key.",
        absent="No production code hashes, or draws predictable numbers.",
    )


def _weak_uses(code: Code) -> Iterator[Place]:
    broken = {(site.file.path, site.line) for site in code.find("weak_hashes")}
    for site in code.find("weak_hashes", "fast_hashes"):
        words = _words(site)
        hashed = " ".join(name for value in site.values for name in value.names)
        if _PASSWORD.search(hashed) or (_PASSWORD.search(words) and not _NAMES_A_CALLER.search(hashed)):
            yield site.place("A password may be stored under a fast hash.", 3)
        elif (site.file.path, site.line) in broken and not _CHECKSUM.search(words):
            if _SECRET.search(words) or _SIGNS.search(words):
                yield site.place("This hash is broken, and may stand for a secret or a signature.", 1)
            elif _is_called_near_a_secret(code, site):
                yield site.place("This hash is broken, and a caller may use it on a secret.", 1)
    for site in (site for site in code.find("weak_random") if not _has_secure_source(site)):
        if _SECRET.search(_words(site, with_uses=True)):
            yield site.place("A predictable number may become a secret.", 2)
        elif _MAKES_IDS.search(site.label):
            yield site.place("Predictable text is made here; see what callers use it for.")


def _has_secure_source(site: Site) -> bool:
    """Recognises a helper that is given a secure generator, and a plain `Random` variable that holds one."""
    given = [name for value in site.arguments.values for name in (value.text, value.variable)]
    holder = site.call.callee.rpartition(".")[0].rpartition(".")[2] if site.call else ""
    given += [item.value.text for item in between(site.file.assignments, 1, site.line) if item.target == holder]
    return any(map(_SECURE_SOURCE.search, given))


def _is_called_near_a_secret(code: Code, site: Site) -> bool:
    callers = symbols(code.analysis).callers(Definition(site.file, site.function_index)) if site.function else []
    lines = (code.analysis.snapshot.lines(caller.file.path)[caller.call.line - 1] for caller in callers)
    return any(_PLAINLY_SECRET.search(line.lower()) for line in lines)


def _words(site: Site, *, with_uses: bool = False) -> str:
    """The names around a call that say what it is for."""
    names = [function.label for function in site.functions()]
    names += [f"{keyed(part)} {part.variable}" for value in site.values for part in walk(value) if not part.constant]
    last = site.end_line + (3 if with_uses else 0)
    near = between(site.file.assignments, site.line - 3, last)
    names += [
        f"{item.target} {item.key}"
        for item in near
        if item.end_line >= site.line and item.function == site.function_index
    ]
    names += [entry.key for entry in between(site.file.entries, site.line, site.end_line)]
    return " ".join(names)
