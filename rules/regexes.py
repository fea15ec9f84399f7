"""Compiles and runs the regexes of users' rules, within limits of size and time."""

import time
from collections.abc import Iterable, Iterator

import regex

from repojudge import limits
from repojudge.analysis.places import Place
from repojudge.rules.spec import Mistake
from repojudge.source.snapshot import File, Snapshot

_SECONDS_PER_CHAR = 5e-6


def _copies(expression: str) -> int:
    """Returns roughly how long a regex is once its counted repeats are written out, as compiling it does."""
    sizes, last = [0], 1
    for token in regex.finditer(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*+\]|\{(\d{1,9})(?:,\d*)?\}|.", expression, regex.DOTALL):
        if token[0] == "(":
            sizes.append(0)
        elif token[1]:
            sizes[-1] += last * int(token[1])
        else:
            last = sizes.pop() if token[0] == ")" and sizes[1:] else 1
            sizes[-1] += last
    return sum(sizes)


def compiled(expression: str) -> regex.Pattern[str]:
    if _copies(expression) > limits.REGEX_COPIES:
        raise Mistake(f"its counted repeats come to more than {limits.REGEX_COPIES:,}. Use `+` or `*`.", "regex")
    try:
        return regex.compile(expression, regex.MULTILINE)
    except (regex.error, RecursionError) as error:
        raise Mistake(f"not a valid regex: {error}.", "regex") from None


def regex_matches(expression: str, files: Iterable[File], snapshot: Snapshot) -> Iterator[Place]:
    """The time allowed grows with the text, so a sound regex never runs out and the whole search stays linear."""
    pattern, deadline = compiled(expression), time.thread_time() + limits.REGEX_SECONDS
    for file in files:
        text = snapshot.text(file.path)
        deadline += len(text) * _SECONDS_PER_CHAR
        try:
            yield from _matches_in(file.path, pattern, text, deadline)
        except TimeoutError:
            raise TimeoutError(
                f"the regex ran out of time in {file.path}. Remove nested repeats such as `(a+)+`"
            ) from None


def _matches_in(path: str, pattern: regex.Pattern[str], text: str, deadline: float) -> Iterator[Place]:
    """Yields the place of each match, and one at most for each first line."""
    line, counted, position = 1, 0, 0
    while position < len(text) or not position:
        left = min(max(deadline - time.thread_time(), 0.0), limits.REGEX_SECONDS)
        # The timeout runs on the whole process's clock, so other threads must wait or they would use it up.
        match = pattern.search(text, position, timeout=left, concurrent=False)
        if not match or (match.start() == len(text) and text.endswith("\n")):  # no line follows the last
            return
        body = match[0].lstrip("\n") or match[0]  # a leading `\s*` swallows the blank lines above
        start = match.end() - len(body)
        line, counted = line + text.count("\n", counted, start), start
        yield Place(path, line, line + body.rstrip("\n").count("\n"), focus=body[: limits.QUOTE_CHARS])
        position = max(match.end(), text.find("\n", start) + 1 or len(text) + 1)
