"""Runs with no model, each beside its peer."""

import itertools
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

from benchmarks.measure import GIB, REPOJUDGE, Row, Run, commit, evaluate_cold, git_copy, in_turns, run
from tests.support.services import free_port, listening, wait_until

EMPTY_FLOW = "import repojudge, prefect; prefect.flow(name='empty')(lambda: None)()"
# Those that need no network.
SCORECARD_CHECKS = "Binary-Artifacts,Dangerous-Workflow,License,Pinned-Dependencies,Security-Policy,Token-Permissions"
ACROSS_FILES = "sql-injection,command-injection,unsafe-deserialisation,output-escaping,input-validation,access-control"
EDITED = {"healthchecks": "hc/lib/string.py", "django": "django/utils/text.py"}
_FUNCTION = "\n\ndef added_{}(text):\n    return text.strip()\n"
_COLD = "a cold `evaluate`"

Contender = Callable[[Path, Path], Callable[[], Run]]
"""Given a tree and a home of its own, it warms what must be warm and returns the command to time."""


def _agentready(tree: Path) -> Run:
    with tempfile.TemporaryDirectory() as reports:
        return run("sh", "-c", 'yes | agentready assess "$0" --output-dir "$1"', tree, reports, codes=[0])


def _against(work: str, ours: Run, theirs: Run, peer: str, most: float) -> Row:
    ratio = ours.seconds / theirs.seconds
    measured = f"{ratio:.2f} times {peer} ({ours.seconds:.1f} s against {theirs.seconds:.1f} s; "
    measured += f"CPU {ours.cpu_seconds:.1f} s against {theirs.cpu_seconds:.1f} s)"
    return Row(work, measured, f"at most {most:g}", ratio <= most)


def _memory(work: str, ours: Run, most: float) -> Row:
    return Row(f"{work}: memory", f"{ours.memory / GIB:.2f} GiB", f"under {most:g} GiB", ours.memory < most * GIB)


def _cold(tree: Path, home: Path) -> Callable[[], Run]:
    return partial(evaluate_cold, tree)


def _cold_within_files(tree: Path, home: Path) -> Callable[[], Run]:
    return partial(evaluate_cold, tree, "--skip", ACROSS_FILES)


def _peer(tree: Path, home: Path) -> Callable[[], Run]:
    return partial(_agentready, tree)


def _warm_check(tree: Path, home: Path) -> Callable[[], Run]:
    """Each run adds a new function to one file, times `check` in a home that has seen the tree, and undoes the edit."""
    file, numbers = tree / EDITED[tree.name], itertools.count()
    text = file.read_text()

    def edit_and_check() -> Run:
        file.write_text(text + _FUNCTION.format(next(numbers)))
        checked = run(REPOJUDGE, "check", tree, codes=[0], REPOJUDGE_HOME=str(home))
        file.write_text(text)
        return checked

    edit_and_check()
    return edit_and_check


def _warm_baseline(tree: Path, home: Path) -> Callable[[], Run]:
    """Each run commits a new function to a clone of its own, so the home has seen the parent but never the commit."""
    clone, numbers = _cloned(tree, home.with_name("clones")), itertools.count()

    def commit_and_evaluate() -> Run:
        with (clone / EDITED[tree.name]).open("a") as file:
            file.write(_FUNCTION.format(next(numbers)))
        commit(clone)
        return run(REPOJUDGE, "evaluate", clone, "--baseline", "HEAD~1", REPOJUDGE_HOME=str(home))

    commit_and_evaluate()
    return commit_and_evaluate


class Ratio(NamedTuple):
    tree: str
    work: str
    ours: Contender
    theirs: Contender
    peer: str
    most: float


RATIOS = {
    "check": Ratio(
        "healthchecks", "`check` after a one-file edit of healthchecks, warm", _warm_check, _cold, _COLD, 0.1
    ),
    "baseline": Ratio(
        "healthchecks", "`evaluate --baseline HEAD~1` on healthchecks, warm", _warm_baseline, _cold, _COLD, 0.8
    ),
    "django-check": Ratio(
        "django", "`check` after a one-file edit of Django, warm", _warm_check, _peer, "agentready", 0.1
    ),
    "django": Ratio("django", "Django, no model, no cache", _cold, _peer, "agentready", 1),
    "analysis": Ratio(
        "django", "Django, with the six rules that follow values", _cold, _cold_within_files, "without them", 1.25
    ),
}


def ratios(corpus: Path, rounds: int, names: Collection[str]) -> Iterator[Row]:
    """Yields the named rows of `RATIOS`. A command that several of them need is timed for all at once."""
    chosen = {name: ratio for name, ratio in RATIOS.items() if name in names}
    for source in dict.fromkeys(ratio.tree for ratio in chosen.values()):
        rows = {name: ratio for name, ratio in chosen.items() if ratio.tree == source}
        contenders = list(dict.fromkeys(each for ratio in rows.values() for each in (ratio.ours, ratio.theirs)))
        with _checkout(corpus / source) as tree, tempfile.TemporaryDirectory() as homes:
            commands = [contender(tree, Path(homes, contender.__name__)) for contender in contenders]
            runs = dict(zip(contenders, in_turns(rounds, *commands), strict=True))
            for name, ratio in rows.items():
                yield _against(ratio.work, runs[ratio.ours], runs[ratio.theirs], ratio.peer, ratio.most)
                if name == "django":
                    yield _memory("Django", runs[_cold], 1.5)
                    yield from _scorecard(tree)


@contextmanager
def _checkout(tree: Path) -> Iterator[Path]:
    """Gives a clone of the tree or, if it has no history, a copy with one commit."""
    if not (tree / ".git").exists():
        with git_copy(tree) as copy:
            yield copy
        return
    with tempfile.TemporaryDirectory() as folder:
        yield _cloned(tree, Path(folder))


def _cloned(tree: Path, folder: Path) -> Path:
    subprocess.run(["git", "-c", "advice.detachedHead=false", "clone", "-qs", tree, folder / tree.name], check=True)
    return folder / tree.name


def _scorecard(tree: Path) -> Iterator[Row]:
    if shutil.which("scorecard"):
        scorecard = run("scorecard", "--local", tree, "--checks", SCORECARD_CHECKS)
        yield Row("Django, OpenSSF Scorecard's offline checks", f"{scorecard.seconds:.1f} s", "for scale", None)


def ten_times_django(corpus: Path, rounds: int) -> Iterator[Row]:
    ours = evaluate_cold(corpus / "django")
    with tempfile.TemporaryDirectory() as folder:
        for number in range(10):
            copy = Path(shutil.copytree(corpus / "django", Path(folder, f"copy{number}"), symlinks=True))
            for path in copy.rglob("*.py"):  # so that no cache by content can help
                path.write_bytes(path.read_bytes() + f"\nCOPY = {number}\n".encode())
        tenfold = evaluate_cold(Path(folder))
    yield _against("Ten times Django", tenfold, ours, "Django", 12)
    yield _memory("Ten times Django", tenfold, 6)


def starlette(corpus: Path, rounds: int) -> Iterator[Row]:
    with git_copy(corpus / "starlette") as tree, tempfile.TemporaryDirectory() as prefect_home:
        patient = {"PREFECT_HOME": prefect_home, "PREFECT_SERVER_EPHEMERAL_STARTUP_TIMEOUT_SECONDS": "120"}
        empty_flow = partial(run, sys.executable, "-c", EMPTY_FLOW, codes=[0], **patient)
        empty_flow()  # its first run also makes its database
        ours, peer = in_turns(rounds, partial(evaluate_cold, tree), empty_flow)
        yield _against("starlette, no model, embedded", ours, peer, "an empty Prefect flow", 1)
        with _prefect_server(prefect_home) as url:
            served = partial(evaluate_cold, tree, PREFECT_API_URL=url)
            served()  # the server sets each route up on its first request
            bare = partial(empty_flow, PREFECT_API_URL=url)
            ours, peer, floor = in_turns(rounds, served, partial(_agentready, tree), bare)
            yield _against("starlette, no model, Prefect running", ours, peer, "agentready", 2)
            ratio = f"{floor.seconds / peer.seconds:.2f} times agentready ({floor.seconds:.1f} s)"
            yield Row("An empty Prefect flow on that server", ratio, "for scale", None)


def commands(corpus: Path, rounds: int) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as home:
        repojudge = partial(run, REPOJUDGE, REPOJUDGE_HOME=home)
        evaluation_id = json.loads(repojudge("evaluate", corpus / "django", "--format", "json").out)["evaluation_id"]
        runs = in_turns(
            rounds, *(partial(repojudge, *words) for words in (["--help"], ["list"], ["show", evaluation_id]))
        )
    measured = ", ".join(f"{each.seconds:.2f} s" for each in runs)
    yield Row("`--help`, `list`, `show` (Django)", measured, "under 1 s", all(each.seconds < 1 for each in runs))


@contextmanager
def _prefect_server(home: str) -> Iterator[str]:
    port = free_port()
    command = [sys.executable, "-m", "prefect", "server", "start", "--port", str(port), "--analytics-off"]
    environment = os.environ | {"PREFECT_HOME": home}
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            wait_until(lambda: listening(port), "Prefect")
            yield f"http://127.0.0.1:{port}/api"
        finally:
            server.terminate()
