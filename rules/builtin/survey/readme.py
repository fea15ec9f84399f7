"""Is there a README, and do its links lead anywhere?"""

import posixpath
import re
from urllib.parse import unquote

from repojudge.analysis.manifests.packages.reading import manifests
from repojudge.analysis.manifests.pages import README, readme
from repojudge.analysis.places import Place
from repojudge.analysis.tree import may_exist, named, unread
from repojudge.plural import count
from repojudge.rules.probe import Observation, ProbeContext, clear, found, not_applicable, probe

_NOT_A_FILE = re.compile(r"[a-z][\w+.-]*:|//|.*([{$<]|%7B|%3C)", re.IGNORECASE)
NO_README = "There is no README to read."


@probe
def present(context: ProbeContext) -> Observation:
    if page := readme(context.analysis):
        return clear(f"{page.path} is the README.", [Place(page.path)])
    if skipped := unread(context.analysis, README):
        return clear(f"{skipped[0]} is the README. It was skipped, so its text was not read.")
    if blank := named(context.analysis, README):
        return found("The README is empty.", [Place(blank[0], note="empty")])
    return found("There is no README in the root, .github/ or docs/.")


@probe
def broken_links(context: ProbeContext) -> Observation:
    page = readme(context.analysis)
    if page is None:
        return not_applicable(NO_README)
    targets = [(link, target) for link in page.links if (target := _target(page.path, link.text))]
    if not targets:
        return not_applicable(f"{page.path} has no relative links.")
    broken = [
        Place(page.path, link.line, note=f"{target} does not exist", subject=target)
        for link, target in targets
        if not may_exist(context.analysis, target)
    ]
    if broken:
        return found(f"{count(len(broken), 'relative link')} in {page.path} led nowhere.", broken)
    return clear(f"Followed {count(len(targets), 'relative link')} in {page.path}.")


def _target(page: str, link: str) -> str:
    """The path that a link names. A leading slash means the repository's root, as on code hosts."""
    path = unquote(re.split(r"[?#]", link.strip())[0])
    if not path or _NOT_A_FILE.match(link):
        return ""
    return posixpath.normpath(path.lstrip("/") if path[0] == "/" else posixpath.join(posixpath.dirname(page), path))


@probe
def opening(context: ProbeContext) -> Observation:
    page = readme(context.analysis)
    if page is None:
        return not_applicable(NO_README)
    wanted = re.compile(r"install|start|usage|run|test|develop|contribut|build|set ?up", re.IGNORECASE)
    sections = [Place(page.path, head.line, head.line + 8) for head in page.headings if wanted.search(head.text)]
    beside = [Place(manifest.path, 1, 12, "manifest") for manifest in manifests(context.analysis)[:1]]
    return found(f"The README is {page.path}.", [Place(page.path, 1, 12), *sections[:6], *beside])
