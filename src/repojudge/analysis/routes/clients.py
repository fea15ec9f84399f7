"""Finds the routes that a test calls through a test client, by their paths or their names."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

import re2
from msgspec import Struct

from repojudge.analysis.core import Analysis
from repojudge.analysis.per_file import per_file
from repojudge.analysis.routes.model import Route, RouteTable

_CLIENT = re2.compile(
    r"(?i:client|supertest|httptest|mockmvc|rest_?assured|resttemplate|webtest)|\b(?:request|fetch|inject|visit|goto)\("
    r"|\.(?:request|Test|ServeHTTP)\b|(?:this->|\)->|(?m:^)\s*)(?:get|post|put|patch|delete|json|call)(?:Json)?\("
)
_URL = re.compile(
    r"""(?P<quote>["'`])(?:https?://[\w.:-]+|(?P<base>\$?\{[^{}\n]{1,80}\}|%s))?
        (?P<path>/[^"'`\s?\#]{0,300})[^"'`\n]{0,300}(?P=quote)(?P<more>\s*(?:\+|\.\s*\$))?""",
    re.VERBOSE,
)
_BEFORE_URL = re.compile(
    r"""(?:(?P<method>(?i:get|post|put|patch|delete))(?:Json|_json)?["']?\s*[(,]\s*(?:\)\.uri\()?f?)?
        (?P<added>\+\s*f?)?\Z""",
    re.VERBOSE,
)
_CHARS_BEFORE = 80
_NAME = re.compile(r"""\b(?:reverse(?:_lazy)?|url_for|url_path_for|route|generate|urlFor)\(\s*["']([\w:.-]+)["']""")
_UNKNOWN = re.compile(r"[{%$*]")
_ANY = "{}"


class Address(Struct, frozen=True, array_like=True):
    """A route's name, or else a path, as a test writes it."""

    name: str = ""
    path: str = ""
    method: str = ""
    starts_unknown: bool = False


@per_file
def addresses_in(analysis: Analysis, path: str) -> list[Address]:
    """Returns what a test file gives to a test client."""
    text = analysis.snapshot.text(path)
    if not _CLIENT.search(text):
        return []
    return list(dict.fromkeys([*map(Address, _NAME.findall(text)), *map(_address_of, _URL.finditer(text))]))


def _address_of(url: re.Match[str]) -> Address:
    before = _BEFORE_URL.search(url.string, max(0, url.start() - _CHARS_BEFORE), url.start())
    assert before
    path = url["path"] + (_ANY if url["more"] and url["path"].endswith("/") else "")
    return Address("", path, (before["method"] or "").upper(), bool(url["base"] or before["added"]))


@dataclass(slots=True)
class _Ending:
    """The routes whose paths end in the same segments. A test often hides how a path starts, never how it ends."""

    before: dict[str, "_Ending"] = field(default_factory=dict)
    whole: list[Route] = field(default_factory=list)
    """Those with no further segment, or only an unknown prefix."""
    shortest: list[Route] = field(default_factory=list)
    """Those with the fewest further segments."""


class Addresses:
    """Looks routes up as a test names them."""

    def __init__(self, table: RouteTable) -> None:
        self._root = _Ending()
        self._named: dict[str, list[Route]] = defaultdict(list)
        for route in sorted(table.all, key=lambda route: route.path.count("/")):
            if route.name:
                self._named[route.name].append(route)
            if route.path.startswith("/"):
                self._add(route)

    def _add(self, route: Route) -> None:
        ending, segments = self._root, _segments(route.path.removeprefix("/{}"))
        for segment in reversed(segments):
            ending = ending.before.setdefault(segment, _Ending())
            if not ending.shortest or ending.shortest[0].path == route.path:
                ending.shortest.append(route)
        ending.whole.append(route)

    def called(self, address: Address) -> list[Route]:
        """Returns the routes that a test reaches at this address."""
        if address.name:
            return self._named.get(address.name, [])
        found = self._matching(_segments(address.path), address.starts_unknown)
        return [route for route in found if address.method in route.methods] or found

    def _matching(self, segments: list[str], starts_unknown: bool) -> list[Route]:
        """A route that spells a segment out is preferred to one that has a parameter there."""
        endings, prefixed = [self._root], list[Route]()
        for segment in reversed(segments):
            prefixed = [route for each in endings for route in each.whole if route.path.startswith("/{}/")] or prefixed
            keys = dict.fromkeys((segment, _ANY))
            endings = [each.before[key] for each in endings for key in keys if key in each.before]
        whole = next((each.whole for each in endings if each.whole), [])
        return whole or (endings[0].shortest if endings and starts_unknown else prefixed)


def _segments(path: str) -> list[str]:
    return [_ANY if _UNKNOWN.search(segment) else segment for segment in path.split("/") if segment]
