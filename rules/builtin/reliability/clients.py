"""Finds the time limits that a client gets where it is made, or where it is used, apart from the call in hand."""

from repojudge.analysis.matching.code import Code
from repojudge.analysis.matching.sites import Site, walk
from repojudge.analysis.symbols.table import symbols
from repojudge.analysis.syntax.facts import Value


def is_limited_elsewhere(code: Code, site: Site) -> bool:
    if site.file.language == "go":
        return site.name.endswith(".Client") and _is_used_with_deadlines(code, site)
    if site.name.startswith("axios") and site.name.endswith(".create"):
        return _is_given_timeouts(code, site)
    is_session = site.name.startswith("requests.Session.") or (
        site.call and site.listed("sessions", site.call.receiver_type)
    )
    may_have_one = bool(is_session and code.find("session_changes"))
    return may_have_one and any(_has_limit(code, session) for session in _sessions_of(code, site))


def _is_used_with_deadlines(code: Code, client: Site) -> bool:
    """A Go client that its own file never uses is limited if every file that sends requests sets deadlines."""
    senders = code.paths("sends_request")
    return bool(senders) and client.file.path not in senders and senders <= code.paths("deadlines")


def _is_given_timeouts(code: Code, client: Site) -> bool:
    """Says whether each call through the instance sets a timeout, or an interceptor does."""
    name = _last(client.call.target) if client.call else ""
    uses = [(file, call) for file in code.files for call in file.calls if name and f".{name}." in f".{call.callee}"]
    if any(".interceptors." in call.callee and file.path in code.paths("deadlines") for file, call in uses):
        return True
    return bool(uses) and all(call.option("timeout") or call.option("signal") for _, call in uses)


def _sessions_of(code: Code, use: Site) -> list[Site]:
    """Returns the calls that may have made the use's session: all of them, if none is known to."""
    made = code.find("sessions")
    receiver = use.call.receiver if use.call else None
    if not receiver:
        return made
    name = _last(receiver.variable or receiver.text)
    here = [site for site in made if site.file is use.file and site.call and _last(site.call.target) == name]
    if here:
        return [site for site in here if site.scope == use.scope] or here
    table = symbols(code.analysis)
    lines = {(file.path, item.line) for file, item in table.variables(use.file, receiver)}
    factories = table.functions(use.file, receiver.text) if receiver.kind == "call" else []
    scopes = {(factory.file.path, factory.index) for factory in factories}
    return [site for site in made if (site.file.path, site.line) in lines or site.scope in scopes] or made


def _has_limit(code: Code, session: Site) -> bool:
    """Says whether the session gets an adapter that sets a timeout, or has its methods replaced."""
    name = _last(session.call.target) if session.call else ""
    for change in code.find("session_changes"):
        is_near = change.scope == session.scope or not session.function or "." in change.name.rpartition(".")[0]
        is_its = change.file is session.file and is_near and name in ("", _last(change.name.rpartition(".")[0]))
        if is_its and (not change.call or any(_sets_timeout(code, change, adapter) for adapter in change.values)):
            return True
    return False


def _sets_timeout(code: Code, site: Site, adapter: Value) -> bool:
    if any("timeout" in " ".join([part.text, *part.keys]).lower() for part in walk(adapter)):
        return True
    for kind in symbols(code.analysis).classes(site.file, adapter):
        first, last = kind.facts.line, kind.facts.end_line
        if "timeout" in " ".join(code.analysis.snapshot.lines(kind.file.path)[first - 1 : last]):
            return True
    return False


def _last(name: str) -> str:
    return name.rpartition(".")[2]
