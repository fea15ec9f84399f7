"""Builds evidence from the snapshot itself, so that a quote cannot be wrong."""

from repojudge import limits
from repojudge.results import Evidence, Excerpt
from repojudge.source.snapshot import Snapshot


def cite(
    snapshot: Snapshot, path: str, start_line: int, end_line: int | None = None, note: str = "", subject: str = ""
) -> Evidence:
    """The evidence ends where its quote ends. A file with no text (empty, binary) gives line 1 and no quote."""
    lines = snapshot.lines(path) if path in snapshot.files else ()
    if not lines:
        return Evidence(path=path, start_line=1, end_line=1, quote="", note=note, subject=subject)
    start = min(max(start_line, 1), len(lines))
    end = min(max(end_line or start, start), start + limits.QUOTE_LINES - 1)
    quote = "\n".join(line[: limits.QUOTE_CHARS] for line in lines[start - 1 : end])[: limits.QUOTE_CHARS].rstrip()
    end = start + quote.count("\n")
    first = max(start - limits.CONTEXT_LINES, 1)
    around = "\n".join(line[: limits.QUOTE_CHARS] for line in lines[first - 1 : end + limits.CONTEXT_LINES])
    context = Excerpt(start_line=first, text=around)
    return Evidence(path=path, start_line=start, end_line=end, quote=quote, note=note, subject=subject, context=context)
