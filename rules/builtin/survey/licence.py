"""Which licence does the project have, and does everything that names it agree?"""

import re
from dataclasses import dataclass

from repojudge.analysis.core import Analysis, once
from repojudge.analysis.languages.profile import any_extension
from repojudge.analysis.manifests.licences import Reading, read_licence
from repojudge.analysis.manifests.packages.reading import manifests
from repojudge.analysis.manifests.pages import readme
from repojudge.analysis.per_file import per_file
from repojudge.analysis.places import Place
from repojudge.analysis.tree import COMMUNITY, PROSE, line_of, named, unread, written
from repojudge.rules.probe import Observation, ProbeContext, clear, found, not_applicable, not_assessed, probe

_WORD = r"((un)?licen[cs]e|copying|copyright)"
_NOT_TEXT = rf"(?!.*\.({any_extension()}|rb|sh|json|ya?ml|toml|xml|svg|png|gradle|kts?|lock|header|tpl|tmpl)$)"
_ANY = rf"{_NOT_TEXT}({COMMUNITY}([\w.]+[-_])?{_WORD}([-_.]?[\w.+-]+)?|(licen[cs]es?|legal)/[^/]+|ofl{PROSE})"
_PLAIN = re.compile(rf"(un)?licen[cs]e{PROSE}|copying{PROSE}", re.IGNORECASE)
_ABOUT_OTHERS = re.compile(r"(third|3rd)[-_]?party|notice|header|depend|vendor|bundle|binary", re.IGNORECASE)
_A_CHOICE = re.compile(r"\b(either|dual|your (option|choice))\b", re.IGNORECASE)
_FAMILY = re.compile(
    r"\b(mit|isc|0?bsd|apache|[al]?gpl|mpl|epl|eupl|cddl|unlicense|cc0|zlib|artistic)(?![a-z])"
    r"(?:[ ,_-]*(?:software |licen[cs]e[ ,]*|version |v)*(\d))?",
    re.IGNORECASE,
)
_FILES_READ = 12
_NO_LICENCE = "There is no licence file."


@dataclass(frozen=True, slots=True)
class _Text:
    path: str
    reading: Reading


def _paths(analysis: Analysis) -> list[str]:
    return [path for path in written(analysis, _ANY) if not _ABOUT_OTHERS.search(path)]


@per_file
def _reading(analysis: Analysis, path: str) -> Reading:
    return read_licence(analysis.snapshot.text(path))


@once
def _texts(analysis: Analysis) -> tuple[_Text, ...]:
    """The files that license the project itself, and not some code that it borrowed."""
    paths = _paths(analysis)
    nearest = [path for path in paths if "/" not in path or path.lower().startswith("licen")] or paths
    texts = [_Text(path, reading) for path, reading in _reading(analysis, nearest[:_FILES_READ]).items()]
    texts = [text for text in texts if text.reading != Reading()] or texts
    if any(_PLAIN.fullmatch(text.path) for text in texts):
        texts = [text for text in texts if _PLAIN.fullmatch(text.path) or _is_named_for_its_licence(text)]
    return tuple(texts)


def _is_named_for_its_licence(text: _Text) -> bool:
    """LICENSE-MIT and COPYING.LESSER stand beside LICENSE as equals. LICENSE.python is about borrowed code."""
    name = text.path.lower().replace("lesser", "lgpl").replace(".lib", ".lgpl")
    return "/" not in name and bool(text.reading.ids) and text.reading.ids[0].lower().split("-")[0] in name


def _ids(context: ProbeContext) -> list[str]:
    ids = list(dict.fromkeys(name for text in _texts(context.analysis) for name in text.reading.ids))
    # The LGPL asks for a copy of the GPL beside it.
    return [name for name in ids if not (name.startswith("GPL-") and any(other[:4] == "LGPL" for other in ids))]


@probe
def present(context: ProbeContext) -> Observation:
    if paths := _paths(context.analysis):
        return clear(f"The licence is in {paths[0]}.", [Place(paths[0])])
    if skipped := unread(context.analysis, _ANY):
        return clear(f"The licence is in {skipped[0]}. It was skipped, so its text was not read.")
    if blank := [path for path in named(context.analysis, _ANY) if _PLAIN.fullmatch(path)]:
        return found("The licence file is empty.", [Place(blank[0], note="empty")])
    return found("There is no LICENSE, LICENCE or COPYING file, and no LICENSES folder.")


@probe
def recognised(context: ProbeContext) -> Observation:
    texts = _texts(context.analysis)
    if not texts:
        return (
            not_assessed("The licence file was skipped.")
            if unread(context.analysis, _ANY)
            else not_applicable(_NO_LICENCE)
        )
    unknown = [
        Place(text.path, text.reading.line, note=text.reading.change or "matches no licence on the SPDX list")
        for text in texts
        if not text.reading.ids
    ]
    if unknown:
        return found(f"{unknown[0].path} is not a standard licence: {unknown[0].note}.", unknown)
    expression = _expression(context)
    proof = [Place(text.path, text.reading.line, note=", ".join(text.reading.ids)) for text in texts]
    return clear(f"The text is that of {expression}.", proof, spdx=expression)


def _expression(context: ProbeContext) -> str:
    """A text cannot say "or later" of itself, nor whether two licences are a choice. The manifest can."""
    ids = _ids(context)
    for manifest in manifests(context.analysis):
        declared = manifest.licence.strip("()") if manifest.licence.count("(") == 1 else manifest.licence
        names = re.sub(r"-only|-or-later|[()]|\b(AND|OR)\b", "", declared).split()
        if not manifest.folder and sorted(names) == sorted(ids):
            return declared
    openings = (context.snapshot.text(path)[:400] for path in _paths(context.analysis))
    is_choice = any(map(_A_CHOICE.search, openings)) or all(map(_is_named_for_its_licence, _texts(context.analysis)))
    return (" OR " if is_choice else " AND ").join(ids)


@probe
def manifest_disagrees(context: ProbeContext) -> Observation:
    ids = _ids(context)
    declaring = [
        manifest for manifest in manifests(context.analysis) if not manifest.folder and _families(manifest.licence)
    ]
    if not ids or not declaring or not _families(" ".join(ids)):
        return not_applicable("It takes a known licence file and a root manifest that names a common licence.")
    places, wrong = [], []
    for manifest in declaring:
        line = line_of(context.analysis, manifest.path, "licen", manifest.licence.split(" OR ")[0])
        places.append(Place(manifest.path, line, note=f"says {manifest.licence}; the text is {', '.join(ids)}"))
        wrong += [] if _overlap(manifest.licence, " ".join(ids)) else places[-1:]
    if wrong:
        return found("A manifest names another licence than the licence file holds.", wrong)
    return clear(f"{declaring[0].path} names the licence that the licence file holds.", places)


def _families(names: str) -> list[tuple[str, str]]:
    """Each licence as its family and, if stated, its major version or number of clauses."""
    return [] if len(names) > 200 else [(family.lower(), number) for family, number in _FAMILY.findall(names)]


def _overlap(declared: str, held: str) -> bool:
    later = "later" in declared or "+" in declared
    return any(
        family == other and (number == version or not number or not version or later)
        for family, number in _families(declared)
        for other, version in _families(held)
    )


@probe
def notices(context: ProbeContext) -> Observation:
    """The README's word on the licence, NOTICE files, and source headers that name another licence first."""
    texts = _texts(context.analysis)
    if not texts:
        return not_applicable(_NO_LICENCE)
    held = " ".join(_ids(context))
    places = [Place(path, 1, 12, "notice") for path in written(context.analysis, rf"notices?{PROSE}")]
    if page := readme(context.analysis):
        lines = enumerate(context.snapshot.lines(page.path), 1)
        places += [Place(page.path, n, n + 2) for n, line in lines if re.search(r"(?i)licen[cs]e", line)][-4:]
    headers: dict[str, Place] = {}
    for facts in context.syntax.select("source"):
        for comment in facts.comments[:8]:
            opening = comment.text[:1000]
            if comment.line < 20 and re.search(r"(?i)licen[cs]e|proprietary", opening):
                says = " ".join(family for family, _ in _families(opening[:200]))
                rank = 0 if _overlap(says, held) else 1
                headers.setdefault(says, Place(facts.path, comment.line, comment.end_line, "header", rank=rank))
    if not places and not headers:
        return not_applicable("No README, notice or source header speaks of the licence.")
    summary = f"{texts[0].path} holds {held or 'a text that is not a standard licence'}."
    return found(summary, [Place(texts[0].path, 1, 4, rank=2), *places, *headers.values()])
