"""The probes that a rule writes in YAML: which files each reads, what it looks for, and what passes.

Each kind of search is imported when a rule uses it, since every command that reads a policy imports this module.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain

from repojudge.analysis.core import Analysis
from repojudge.analysis.places import Place
from repojudge.analysis.syntax.facts import FileFacts
from repojudge.analysis.syntax.patterns import as_pattern
from repojudge.analysis.unread import MUCH, program_language, was_parsed
from repojudge.plural import count
from repojudge.results.verdict import first_few
from repojudge.rules.companions import companion_glob, companions, filled
from repojudge.rules.layout import REPOSITORY_PACK
from repojudge.rules.model import ProbeSpec
from repojudge.rules.probe import Observation, ProbeContext, clear, found, not_applicable, not_assessed
from repojudge.rules.spec import Mistake
from repojudge.rules.tool_results import tool_results
from repojudge.source.globs import globs
from repojudge.source.secrets import mask
from repojudge.source.snapshot import File, Snapshot

_NOT_WRITTEN_HERE = ("generated", "vendored", "binary")
_WORDING = {"companion": "the companion {}", "imports": "an import of {}", "calls": "a call of {}"}


def check_globs(written: Iterable[str], *keys: str | int) -> None:
    for index, glob in enumerate(written):
        if not globs([glob]).patterns:
            raise Mistake(f"`{glob}` is not a glob. Write it as in .gitignore.", *keys, index)
        if re.search(r"\{[^{},]*,[^{}]*\}", glob):
            raise Mistake(f"braces in `{glob}` are not expanded. List each glob: ['*.js', '*.ts'].", *keys, index)
        if glob.startswith(("./", "../")):
            raise Mistake(f"`{glob}` would match nothing. Start it with `/` for the repository's root.", *keys, index)


def tree_patterns(spec: ProbeSpec) -> list[str]:
    return [*spec.pattern, *map(as_pattern, spec.rule)]


def search(spec: ProbeSpec, context: ProbeContext) -> Observation:
    """With no `must`, each match is found."""
    files, scope = files_in_scope(spec, context.snapshot), scope_of(spec)
    if spec.sarif:
        narrowed = spec.files or spec.kinds or spec.language
        return tool_results(spec, context, {file.path for file in files} if narrowed else None)
    if not spec.query:
        places = [Place(file.path, subject=file.path) for file in files]
        summary = f"Files match {scope}." if files else f"No file matches {scope}."
        return (found if bool(files) != (spec.must == "match") else clear)(summary, places)
    if not files:
        return (found if spec.must == "match" else not_applicable)(f"No file matches {scope}.")
    if spec.companion:
        return _with_companions(spec, files, context.snapshot)
    if spec.regex:
        from repojudge.rules.regexes import regex_matches

        matches = [place for each in spec.regex for place in regex_matches(each, files, context.snapshot)]
        return _outcome(spec, files, matches)
    return _in_syntax(spec, files, context)


def files_in_scope(spec: ProbeSpec, snapshot: Snapshot) -> list[File]:
    """Unless `kinds` says otherwise: production code, or with globs whatever they match that has text to search."""
    has_globs = _has_globs(spec)
    # A repository's rules spell out what they forbid, so only a glob that names their folder reads them.
    own_rules = () if any(".repojudge" in glob for glob in spec.files) else (f"!/{REPOSITORY_PACK}/**",)
    files = snapshot.glob(*(() if has_globs else ("*",)), *spec.files, *own_rules)
    files = [file for file in files if not spec.language or file.language in spec.language]
    if kinds := spec.kinds or (() if has_globs or spec.sarif else ("source",)):
        return [file for file in files if file.kind in kinds]
    reads_text = spec.query not in (None, "companion", "sarif")
    left_out = _NOT_WRITTEN_HERE if reads_text else ("vendored",) if spec.companion else ()
    return [file for file in files if file.kind not in left_out]


def scope_of(spec: ProbeSpec) -> str:
    kinds = spec.kinds or (() if spec.files else ("source",))
    parts = [
        ", ".join(f"`{glob}`" for glob in spec.files),
        f"class {' or '.join(kinds)}" if kinds else "",
        f"language {' or '.join(spec.language)}" if spec.language else "",
    ]
    return " and ".join(filter(None, parts))


def _with_companions(spec: ProbeSpec, files: Sequence[File], snapshot: Snapshot) -> Observation:
    """A file that is another's companion needs none itself."""
    beside = companions(spec, (file.path for file in files), snapshot)
    serving = {other for others in beside.values() for other in others}
    files = [file for file in files if beside[file.path] or file.path not in serving]
    places = [Place(path, note=f"has {others[0]}", subject=path) for path, others in beside.items() if others]
    return _outcome(spec, files, places)


def _in_syntax(spec: ProbeSpec, files: Sequence[File], context: ProbeContext) -> Observation:
    parsed = [file for file in files if was_parsed(context.analysis, file.path)]
    if not parsed and not any(map(program_language, files)):
        return (found if spec.must == "match" else not_applicable)(f"No code matches {scope_of(spec)}.")
    if not parsed:
        return not_assessed(f"No file that matches {scope_of(spec)} could be parsed.")
    paths = {file.path for file in parsed}
    facts = [each for path, each in context.syntax.files.items() if path in paths]
    if spec.flow:
        from repojudge.analysis.naming.flows import flows_named

        flows = flows_named(context.analysis, facts, spec.flow.sources, spec.flow.to, spec.flow.unless)
        seen = _outcome(spec, parsed, flows.proven)
        seen = replace(seen, doubts=tuple(flows.doubtful)) if spec.must in (None, "not-match") else seen
    else:
        seen = _outcome(spec, parsed, list(_syntax_matches(spec, facts, context.analysis)))
    unread = [file.path for file in files if file.path not in paths and program_language(file)]
    if not unread:
        return seen
    summary = f"{seen.summary} It could not read {first_few(unread)}."
    is_open = (
        seen.outcome == "clear"
        and not seen.doubts
        and spec.must != "match"
        and len(unread) >= MUCH * (len(unread) + len(parsed))
    )
    return not_assessed(summary) if is_open else replace(seen, summary=summary)


def _syntax_matches(spec: ProbeSpec, files: Sequence[FileFacts], analysis: Analysis) -> Iterable[Place]:
    from repojudge.analysis.naming.calls import calls_named
    from repojudge.analysis.naming.imports import imports_named

    if spec.imports:
        return imports_named(analysis, files, spec.imports, from_outside=not _has_globs(spec))
    if spec.calls:
        return calls_named(analysis, files, spec.calls)
    paths = {file.path for file in files}
    matches = (analysis.syntax.matches(name, pattern) for name in spec.language for pattern in tree_patterns(spec))
    return (Place(*match) for match in chain.from_iterable(matches) if match[0] in paths)


def _has_globs(spec: ProbeSpec) -> bool:
    return any(not glob.startswith("!") for glob in spec.files)


def _wanted(spec: ProbeSpec, path: str = "") -> str:
    """Says what the probe looks for, or what it looks for in one file."""
    if spec.rule:
        return "code that fits the rule"
    if spec.flow:
        sources, sinks = (" or ".join(f"`{name}`" for name in names) for names in (spec.flow.sources, spec.flow.to))
        return f"a proven flow from {sources} to {sinks}"
    written = getattr(spec, str(spec.query))
    if spec.companion and path:
        written = [companion_glob(template, path) for template in written]
    names = " or ".join(f"`{mask(each)}`" for each in written if spec.regex or spec.pattern or each[0] != "!")
    if spec.containing:
        names += " with " + " or ".join(f"`{filled(text, path) if path else text}`" for text in spec.containing)
    return _WORDING.get(str(spec.query), "{}").format(names)


def _outcome(spec: ProbeSpec, files: Sequence[File], places: Sequence[Place]) -> Observation:
    searched, wanted = count(len(files), "file"), _wanted(spec)
    places = sorted(dict.fromkeys(places), key=lambda place: (place.path, place.start_line))
    if spec.must == "match-each":
        matched = {place.path for place in places}
        lacking = [file.path for file in files if file.path not in matched]
        if lacking:
            return found(
                f"Files lack {wanted}.", (Place(p, note=f"lacks {_wanted(spec, p)}", subject=p) for p in lacking)
            )
        return clear(f"Found {wanted} for each of {searched}.")
    if spec.must == "match":
        return clear(f"Found {wanted}.", places[:1]) if places else found(f"No file of {scope_of(spec)} has {wanted}.")
    return found(f"Found {wanted}.", places) if places else clear(f"Searched {searched}: none has {wanted}.")
