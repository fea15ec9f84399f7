"""Conclusions for probes that read syntax facts, so that code we cannot read never passes."""

from collections import Counter
from collections.abc import Iterable

from repojudge.rules.manifests.tree import once
from repojudge.rules.probe import Observation, Place, ProbeContext, clear, not_applicable, not_assessed
from repojudge.source.syntax import LANGUAGES


@once
def unparsed_language(context: ProbeContext) -> str | None:
    """The main language that we have no grammar for, if such languages are most of the source. Scripts aside."""
    sizes: Counter[str | None] = Counter()
    for file in context.snapshot.select("source"):
        if file.language not in (None, "shell"):
            sizes[None if file.language in LANGUAGES else file.language] += file.size
    parsed = sizes.pop(None, 0)
    return sizes.most_common(1)[0][0] if sizes.total() > parsed else None


def nothing_found(
    context: ProbeContext, looked: bool, sound: str, absent: str, proof: Iterable[Place] = ()
) -> Observation:
    """`looked` says whether the check's subject exists in the code that was read."""
    if language := unparsed_language(context):
        return not_assessed(f"Most of the source is {language}, which this check cannot read.")
    return clear(sound, proof) if looked else not_applicable(absent)
