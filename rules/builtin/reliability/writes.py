"""Finds the writes that one run of a function makes with no transaction around them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, islice

from repojudge.analysis.attempts import changes_data
from repojudge.analysis.branches import follows
from repojudge.analysis.languages import FOLDER_OF
from repojudge.analysis.languages.profile import profile_of
from repojudge.analysis.matching.code import Code
from repojudge.analysis.matching.signatures import Arguments, dotted
from repojudge.analysis.matching.sites import Site, between, walk
from repojudge.analysis.migrations import migrations
from repojudge.analysis.places import Place, by_file
from repojudge.analysis.symbols.model import Definition
from repojudge.analysis.symbols.table import symbols
from repojudge.analysis.syntax.facts import MODULE, Call, FileFacts, Function, Value

_SAMPLE_DATA = re.compile(r"(?:^|/)(?:seed(?:er)?s?|fixtures|factories)[/.]", re.IGNORECASE)
_SET_UP = re.compile(r"set_?up(?:Class|TestData)?|tear_?down", re.IGNORECASE)
_TRANSACTION = re.compile(r"(?:.*\.)?(?:tr?xn?|transaction(?:Client|alEntityManager)?)", re.IGNORECASE)
_MAKES_RECORD = re.compile(r"(?:^|\s)_?(?:create|insert|persist)", re.IGNORECASE)
_ID = re.compile(r"\.(?:id|pk|getId)$", re.IGNORECASE)
_STAGED = re.compile(r"\b(?:em|entityManager)\.(?:persist|remove)$")
_CALLERS_FOLLOWED = 3
_CALLERS_READ = 10
_WRITES_COMPARED = 20
Scope = tuple[str, int]
"""A file, and the index of a function in it."""


def service_writes(code: Code) -> list[Site]:
    """Returns the writes to a database that happen while the system is in use."""
    return [site for site in code.find("writes") if _runs_in_service(code, site) and not _only_builds(code, site)]


def split_steps(code: Code, writes: list[Site]) -> list[Place]:
    """Returns a place for each function that could stop between two steps that belong together."""
    by_function: dict[Scope, list[Site]] = defaultdict(list)
    for site in writes:
        if "catch" not in site.within:  # a second try, or the undoing of the first
            by_function[site.scope].append(site)
    sent = {site.scope: site for site in code.find("messages")}
    direct = {
        scope: place
        for scope, sites in by_function.items()
        if (place := _with_message(sites, sent.get(scope)) or _unshared(code, sites))
    }
    indirect = (place for scope, place in _through_helpers(code, by_function) if scope not in direct)
    escaping = (
        site.place("This write does not use the transaction around it.", 2) for site in writes if _escapes(site)
    )
    return [*direct.values(), *by_file(indirect), *by_file(escaping)]


def _escapes(site: Site) -> bool:
    """Says whether the write stands in a callback that is handed a transaction, and makes no use of that."""
    if not site.call or not profile_of(site.file.language).passes_transactions_by_hand:
        return False
    opened = (each for each in site.functions() if each.passed_to and site.listed("transactions", each.passed_to))
    handed = {parameter.name for function in opened for parameter in function.parameters[:1]}
    parts = [part for value in (*site.arguments.at("receiver"), *site.arguments.values) for part in walk(value)]
    texts = [site.name, *(text for part in parts for text in (part.text, part.variable, *part.names))]
    is_spread = any("..." in part.keys for part in parts)
    return bool(handed) and not is_spread and handed.isdisjoint(re.split(r"\W", " ".join(texts)))


def _runs_in_service(code: Code, site: Site) -> bool:
    """Migrations and sample data are written once, while nobody uses the system."""
    path = site.file.path
    is_set_up = site.function is not None and _SET_UP.fullmatch(site.function.name)
    return not (is_set_up or path in migrations(code.analysis) or _SAMPLE_DATA.search(path))


def _only_builds(code: Code, site: Site) -> bool:
    """TypeORM's `create` makes an object for a later `save`, and Doctrine's `persist` one for a later `flush`."""
    if site.file.language == "php":
        return bool(_STAGED.search(site.name))
    is_script = FOLDER_OF[site.file.language] == "javascript"
    is_create = is_script and site.name.endswith(".create") and not _is_prismas(site)
    return is_create and bool(code.paths("creates_in_memory"))


def _is_prismas(site: Site) -> bool:
    return "prisma" in site.name or bool(site.arguments.at("data"))


def _with_message(writes: list[Site], message: Site | None) -> Place | None:
    for write in writes[:_WRITES_COMPARED] if message else ():
        first, last = sorted((write, message or write), key=lambda site: site.line)
        if follows(first, last.line):
            return Place(
                first.file.path, first.line, last.end_line, "A write and a message are separate steps.", rank=1
            )
    return None


def _unshared(code: Code, writes: list[Site]) -> Place | None:
    """Returns the first two writes that one run makes, to different records, outside a transaction."""
    bare = [site for site in writes[:_WRITES_COMPARED] if not _in_transaction(site)]
    if bare and code.find("request_transactions") and _takes_request(bare[0]):
        return None
    for first, last in combinations(bare, 2):
        if not _write_one_record(first, last) and follows(first, last.line):
            place = Place(first.file.path, first.line, last.end_line, "These writes share no visible transaction.")
            is_ambient = not profile_of(first.file.language).passes_transactions_by_hand
            return None if is_ambient and _callers_open_one(code, first, _CALLERS_FOLLOWED) else place
    return None


def _through_helpers(code: Code, direct: dict[Scope, list[Site]]) -> Iterator[tuple[Scope, Place]]:
    """Yields the functions that make a record and then write what depends on it, partly through other functions."""
    for file in code.files if direct else ():
        named: dict[int, list[Site]] = defaultdict(list)
        for call in file.calls:
            if call.function != MODULE and "catch" not in call.within and changes_data(call):
                named[call.function].append(_site_of(file, call))
        for index, calls in named.items():
            own = direct.get((file.path, index), [])
            if len(calls) + len(own) > 1 and _runs_in_service(code, calls[0]):
                for place in islice(_dependent_pairs(code, own, calls[:_WRITES_COMPARED], direct), 1):
                    yield (file.path, index), place


def _dependent_pairs(
    code: Code, own: list[Site], calls: list[Site], direct: dict[Scope, list[Site]]
) -> Iterator[Place]:
    def writes(site: Site) -> bool:
        targets = symbols(code.analysis).targets(site.file, site.call) if site.call else []
        return any((target.file.path, target.index) in direct for target in targets)

    helpers = [site for site in calls if not any(site.call is write.call for write in own) and writes(site)]
    steps = sorted([*own[:_WRITES_COMPARED], *helpers], key=lambda site: site.line) if helpers else []
    for first, last in combinations([site for site in steps if not _in_transaction(site)], 2):
        if _needs_record_of(last, first) and follows(first, last.line):
            note = "A record and what depends on it are written with no visible transaction."
            if not _callers_open_one(code, first, _CALLERS_FOLLOWED):
                yield Place(first.file.path, first.line, last.end_line, note)


def _needs_record_of(last: Site, first: Site) -> bool:
    """Says whether the first write makes a record, and the later one is given that record or its ID."""
    texts = " ".join([first.name.rpartition(".")[2], *(value.text[:40] for value in first.arguments.values[:1])])
    if first.line == last.line or not first.call or not _MAKES_RECORD.search(texts):
        return False
    made = {*first.call.target.split(","), *(_root(value) for value in first.arguments.values)}
    given = [part for value in last.arguments.values for part in walk(value)]
    results = {name for name in first.call.target.split(",") if name not in ("", "_", "err")}
    ids = {_root(part) for part in given if _ID.search(part.text)} - {""}
    return not ids.isdisjoint(made) or any(part.variable in results for part in given)


def _root(value: Value) -> str:
    holder = value.receiver or value
    return holder.variable or (value.text.partition(".")[0] if value.kind == "name" else "")


def _site_of(file: FileFacts, call: Call) -> Site:
    arguments = Arguments(call.arguments, call.keys, call.receiver)
    return Site(file, dotted(call.callee), call.line, call.end_line, call.function, arguments, call.within, call)


def _callers_open_one(code: Code, site: Site, depth: int) -> bool:
    """Says whether the function has callers, and each calls it in a transaction or is itself called in one."""
    callers = symbols(code.analysis).callers(Definition(site.file, site.function_index)) if site.function else []
    sites = [_site_of(caller.file, caller.call) for caller in callers]
    return 0 < len(sites) <= _CALLERS_READ and all(
        _in_transaction(caller) or (depth > 1 and _callers_open_one(code, caller, depth - 1)) for caller in sites
    )


def _takes_request(site: Site) -> bool:
    return any(parameter.name == "request" for function in site.functions() for parameter in function.parameters)


def _write_one_record(first: Site, last: Site) -> bool:
    """Recognises two calls on one record or query, and a call that is part of the other's chain."""
    one, other = (site.call.callee if site.call else "" for site in (first, last))
    if first.line == last.line and (other.startswith(f"{one}()") or one.startswith(f"{other}()")):
        return True
    same_receiver = one.rpartition(".")[0] == other.rpartition(".")[0] and "()" not in one
    is_commit = one.endswith("commit")
    return (
        same_receiver and not is_commit and not (first.arguments.at(0) or last.arguments.at(0)) and "objects" not in one
    )


def _applied_decorators(site: Site, function: Function) -> Sequence[Call]:
    """Java's annotations work through a proxy, which cannot stand in front of a private method."""
    return () if site.file.language == "java" and "private" in function.modifiers else function.decorators


def _in_transaction(site: Site) -> bool:
    """Inside one, marked as one, or after a call that begins one."""
    classes = (item for item in between(site.file.classes, 1, site.line) if site.line <= item.end_line)
    calls = [call for call in site.earlier(site.file.calls) if call.use != "decorator"]
    calls += [call for item in classes for call in item.decorators]
    calls += [call for function in site.functions() for call in _applied_decorators(site, function)]
    names = {site.name, *(site.call.under if site.call else ()), *(call.callee for call in calls)}
    parameters = (parameter for function in site.functions() for parameter in function.parameters)
    given = {item.name for item in parameters if any(map(_TRANSACTION.fullmatch, (item.name, item.type)))}
    used = {site.name.partition(".")[0], *(part.text for value in site.arguments.values for part in walk(value))}
    return not given.isdisjoint(used) or any(site.listed("transactions", name) for name in names)
