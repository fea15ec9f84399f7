"""Tells the scripts that run in a browser from those that run on a server."""

import re
from collections import Counter

from repojudge.analysis.core import Analysis, once
from repojudge.analysis.imports.graph import Edge, links_by_file
from repojudge.analysis.languages import FOLDER_OF
from repojudge.analysis.manifests.packages.reading import manifests
from repojudge.analysis.syntax.facts import FileFacts
from repojudge.analysis.tree import ancestors

_BROWSER_PATH = re.compile(
    r"(^|/)(static|public|assets|www|wwwroot|webapp|resources/js|app/javascript)/|\.(vue|svelte)\Z"
)
_SERVER_PATH = re.compile(r"(^|/)(server|backend|functions)[/.]|\.server\.")
_VIEW_PACKAGES = re.compile(r"react(-dom)?|preact|vue|nuxt|svelte|solid-js|lit|jquery|@angular/core")
_SERVER_PACKAGES = re.compile(r"next|express|koa|fastify|hono|@nestjs/core|@sveltejs/kit|@remix-run/node|electron")
_BROWSER_NAMES = re.compile(
    r"(window|document|localStorage|sessionStorage|navigator)\.|(react|vue)\.(use|ref|on)"
    r"|zustand|pinia\.|@reduxjs/|swr\b|(@tanstack/)?react-query\.use|react-hook-form\."
)
_SERVER_CODE = re.compile(
    r"""["'](use server|server-only|node:\w+|next/(headers|server))["']|createServerFn|get(ServerSide|Static)Props"""
    r"|export (async function|function|const) (loader|action)\b|export default async"
)
_USE_CLIENT = re.compile(r"""^["']use client["']""", re.MULTILINE)


@once
def browser_scripts(analysis: Analysis) -> frozenset[str]:
    """Returns the production scripts that run in a browser, going by their folder, their package and their calls."""
    front_ends = {}
    for manifest in manifests(analysis):
        if manifest.ecosystem == "node":
            has_views = any(_VIEW_PACKAGES.fullmatch(each.name) for each in manifest.dependencies)
            serves = any(each.runtime and _SERVER_PACKAGES.fullmatch(each.name) for each in manifest.dependencies)
            front_ends[manifest.folder] = has_views and not serves

    def is_in_browser(file: FileFacts) -> bool:
        package = next((folder for folder in ancestors(file.path) if folder in front_ends), None)
        if package is not None and front_ends[package] and not _SERVER_PATH.search(file.path):
            return True
        if _BROWSER_PATH.search(file.path) or _USE_CLIENT.search(analysis.snapshot.text(file.path)[:500]):
            return not any(item.module.startswith(("node:", "@nestjs/")) for item in file.imports)
        return any(_BROWSER_NAMES.match(call.callee) for call in file.calls)

    scripts = [file for file in analysis.syntax.select("source") if FOLDER_OF[file.language] == "javascript"]
    return _with_their_modules(analysis, scripts, {file.path for file in scripts if is_in_browser(file)})


def _with_their_modules(analysis: Analysis, scripts: list[FileFacts], in_browser: set[str]) -> frozenset[str]:
    """Adds each module that only a browser's scripts import, unless it is marked as the server's."""
    if len(in_browser) in (0, len(scripts)):
        return frozenset(in_browser)
    links = links_by_file(analysis)
    modules = {
        file.path: {link.target for link in links(file.path) if isinstance(link, Edge) and link.kind != "type"}
        for file in scripts
    }
    importers = Counter(target for targets in modules.values() for target in targets)
    found = [path for path in in_browser if not _is_for_server(analysis, path)]
    for path in found:
        importers.subtract(modules[path])
        only_theirs = (each for each in modules[path] - in_browser if each in modules and not importers[each])
        fresh = [each for each in only_theirs if not _is_for_server(analysis, each)]
        in_browser.update(fresh)
        found += fresh
    return frozenset(in_browser)


def _is_for_server(analysis: Analysis, path: str) -> bool:
    return bool(_SERVER_PATH.search(path) or _SERVER_CODE.search(analysis.snapshot.text(path)))
