"""A snapshot's production code, and what each table matches in it."""

import threading
from collections.abc import Iterator

from msgspec.structs import replace

from repojudge.analysis.core import Analysis, once
from repojudge.analysis.matching.names import Names
from repojudge.analysis.matching.options import FOLLOWED_TABLES, client_names, with_options
from repojudge.analysis.matching.signatures import Signature, compiled, last_segments, signatures
from repojudge.analysis.matching.sites import Site
from repojudge.analysis.symbols.table import symbols


class Code:
    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis
        self.files = analysis.syntax.select("source")
        languages = dict.fromkeys(file.language for file in self.files)
        self._names = [Names(name, [file for file in self.files if file.language == name]) for name in languages]
        self._found: dict[str, list[Site]] = {}
        self._resolved: dict[str, list[Site]] = {}
        self._reads: dict[str, list[Site]] = {}
        self._paths: dict[str, set[str]] = {}
        self._lock = threading.RLock()  # rules run side by side, and each would build the same indexes

    def find(self, *tables: str) -> list[Site]:
        """What these tables match, in the order of files and lines."""
        with self._lock:
            for table in tables:
                if table not in self._found:
                    self._found[table] = self._match(table)
        return [site for table in tables for site in self._found[table]]

    def calls(self, table: str) -> list[Site]:
        """Like `find`, but by what each call resolves to.

        It adds calls on objects that were made in other files, and leaves out plain functions that are the project's.
        """
        with self._lock:
            if table not in self._resolved:
                written = (site for site in self.find(table) if not self._is_own_function(site))
                sites = {id(site.call or site): site for site in (*self._by_library_name(table), *written)}
                self._resolved[table] = sorted(sites.values(), key=_position)
        return self._resolved[table]

    def _is_own_function(self, site: Site) -> bool:
        return bool(site.call and not site.call.receiver and symbols(self.analysis).targets(site.file, site.call))

    def _by_library_name(self, table: str) -> Iterator[Site]:
        resolver = symbols(self.analysis)
        for names in self._names:
            for signature in (each for each in signatures(names.language, table) if each.call and not each.when):
                is_named = compiled(signature.call).fullmatch
                aliases = resolver.calls.aliases(last_segments(signature.call).fullmatch)
                for site in names.ending_like(signature.call, aliases):
                    is_it = site.call and any(map(is_named, resolver.external_names(site.file, site.call)))
                    if is_it and self._fits(site, signature):
                        yield _with_values(site, signature)

    def reads(self, table: str) -> list[Site]:
        """Where the names in this table, or their members, are read."""
        with self._lock:
            if table not in self._reads:
                self._reads[table] = sorted(
                    (site for names in self._names for site in names.reads(table)), key=_position
                )
        return self._reads[table]

    def paths(self, table: str) -> set[str]:
        if table not in self._paths:
            self._paths[table] = {site.file.path for site in self.find(table)}
        return self._paths[table]

    def _match(self, table: str) -> list[Site]:
        sites: dict[tuple[str, int, str, int], Site] = {}
        for names in self._names:
            for signature in signatures(names.language, table):
                for site in self._candidates(names, signature, table):
                    if self._fits(site, signature):
                        sites.setdefault((*_position(site), site.name, id(site.call)), _with_values(site, signature))
        return sorted(sites.values(), key=_position)

    def _candidates(self, names: Names, signature: Signature, table: str) -> Iterator[Site]:
        if table not in FOLLOWED_TABLES or not signature.call:
            yield from names.matching(*signature.subject)
            return
        sites = list(names.matching(*signature.subject))
        if signature.client and self.paths(signature.client):
            is_named, direct = compiled(signature.call).fullmatch, {id(site.call) for site in sites}
            for site in names.ending_like(signature.call):
                found = () if id(site.call) in direct else filter(is_named, client_names(self.analysis, site))
                sites += [replace(site, name=name) for name in list(found)[:1]]
        yield from (with_options(self.analysis, site) for site in sites)

    def _fits(self, site: Site, signature: Signature) -> bool:
        return (
            (not signature.use or (site.call is not None and site.call.use == signature.use))
            and signature.statements in (None, site.function and site.function.statements)
            and site.arguments.fit(signature)
            and (not signature.beside or site.file.path in self.paths(signature.beside))
            and not (signature.not_beside and site.file.path in self.paths(signature.not_beside))
            and (not signature.somewhere or bool(self.paths(signature.somewhere)))
            and not (signature.nowhere and self.paths(signature.nowhere))
        )


def _with_values(site: Site, signature: Signature) -> Site:
    return replace(site, values=tuple(value for key in signature.value for value in site.arguments.at(key)))


def _position(site: Site) -> tuple[str, int]:
    return site.file.path, site.line


@once
def production_code(analysis: Analysis) -> Code:
    return Code(analysis)
