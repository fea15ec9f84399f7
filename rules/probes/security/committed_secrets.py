"""Credentials in the repository. The snapshot finds and masks them; these probes say which ones matter."""

import re
from collections.abc import Iterator

from repojudge.results.verdict import count
from repojudge.rules.manifests.tree import is_own, named
from repojudge.rules.probe import Observation, Place, ProbeContext, clear, found, probe
from repojudge.source.snapshot import SecretHit

_KEY_STORE = r".*\.(p12|pfx|jks|keystore|kdbx)"
_NOTES = re.compile(r"(?!.*(docs?/|readme|changes|changelog)).*\.txt", re.IGNORECASE)
_SECRET_NAME = re.compile(r"(passw(or)?d|secret(_?key)?|api_?key)\Z", re.IGNORECASE)
_LABEL = re.compile(r"pass.?word.|.pass.?word|[\s{}<>$%*/:.]|[a-z][A-Z]|_")
_LEAD_RANK = {"source": 3, "config": 3, "generated": 2, "docs": 1, "example": 1, "test": 0}


def _is_leak(context: ProbeContext, hit: SecretHit) -> bool:
    """Tests, examples and docs hold keys that were made for them, and only a reader can tell those from real ones."""
    is_docs = context.snapshot.files[hit.path].kind == "docs" and not _NOTES.fullmatch(hit.path)
    return hit.certainty == "certain" and is_own(context, hit.path) and not is_docs


@probe
def certain_secrets(context: ProbeContext) -> Observation:
    hits = [hit for hit in context.snapshot.secrets if _is_leak(context, hit)]
    if hits:
        places = [Place(hit.path, hit.line, note=hit.kind) for hit in hits]
        return found(f"Found {count(len(hits), 'credential')}. The values are masked here.", places)
    looked_at = count(len(context.snapshot.files), "file")
    return clear(
        f"Searched {looked_at}: no private key, provider token or filled .env outside tests, examples and docs."
    )


def _weak_literals(context: ProbeContext) -> Iterator[Place]:
    """Plain words such as `SECRET_KEY = "dev"`, which the snapshot sees no need to mask."""
    masked = {(hit.path, hit.line) for hit in context.snapshot.secrets if hit.certainty != "placeholder"}
    for facts in context.syntax.select("source"):
        given = [(each.key or each.target, each.value, each.line) for each in facts.assignments]
        given += [(each.key, each.value, each.line) for each in facts.entries]
        given += [(*pair, call.line) for call in facts.calls for pair in zip(call.keys, call.arguments, strict=False)]
        for name, value, line in given:
            if value.kind == "string" and not value.variable and _SECRET_NAME.search(name[-20:]):
                is_own_name = re.sub(r"[\W_]", "", value.text.lower()) in re.sub(r"[\W_]", "", name.lower())
                if not is_own_name and not _LABEL.search(value.text) and (facts.path, line) not in masked:
                    yield Place(facts.path, line, note=f"a literal is given as {name}", rank=1)


@probe
def possible_secrets(context: ProbeContext) -> Observation:
    places = [*_weak_literals(context)]
    for hit in context.snapshot.secrets:
        rank = _LEAD_RANK.get(context.snapshot.files[hit.path].kind)
        if rank is None or hit.certainty == "placeholder" or _is_leak(context, hit):
            continue
        # A password in a test is nearly always made up. A provider's token is worth a look anywhere.
        is_token = hit.certainty == "certain" and "private key" not in hit.kind.lower()
        if is_token or (rank > 1 and is_own(context, hit.path)):
            places.append(Place(hit.path, hit.line, note=hit.kind, rank=rank))
    stores = [path for path in named(context, _KEY_STORE) if is_own(context, path) and "debug" not in path]
    places += [Place(path, note="a key store", subject=path, rank=2) for path in stores if "trust" not in path]
    if places:
        return found("Some literals may be credentials. Their values are masked.", places)
    return clear("No literal that could be a credential is assigned to a secret-like name.")
