"""Replays real history, and prints how often a rule's value flow is recalled and whether that changes a result.

    python -m benchmarks.reuse CLONES [--last N]

CLONES holds each repository of applications.tsv in a folder named OWNER+NAME; those that are missing are cloned. Each
first-parent commit that changes code is judged twice: with the caches that the one before it left, and with none.
"""

import argparse
import logging
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks.ecosystem import APPLICATIONS, Project, listed_projects
from repojudge.analysis.flow.reuse import cached
from repojudge.cache import NO_CACHE, Cache
from repojudge.evaluation.plan import analyse, make_plan
from repojudge.evaluation.run import run_pack
from repojudge.settings import RunOptions
from repojudge.source.fetch import History
from repojudge.source.git import git

RULES = ("sql-injection", "command-injection", "unsafe-deserialisation", "output-escaping", "input-validation")
CODE = ("*.py", "*.js", "*.ts", "*.tsx", "*.go", "*.java", "*.php")


class Outcomes(logging.Handler):
    """Counts the last word of what each flow logs."""

    def __init__(self) -> None:
        super().__init__()
        self.counts: Counter[str] = Counter()

    def emit(self, record: logging.LogRecord) -> None:
        self.counts[record.getMessage().split()[-1]] += 1


def judged(project: Project, commit: str, home: Path, cache: Cache) -> list[dict[str, object]]:
    plan, snapshot = make_plan(History(str(project.folder), home / "mirrors", cache), commit, RunOptions(only=RULES))
    return [rule.model_dump(exclude={"duration_s"}) for rule in run_pack(plan, analyse(plan, snapshot, cache))]


def row_of(project: Project, last: int, home: Path, counts: Counter[str]) -> str:
    listed = git(project.folder, "rev-list", "--first-parent", f"-{last + 1}", project.commit or "HEAD", "--", *CODE)
    first, *commits = reversed(listed.split())
    judged(project, first, home, Cache(home / "cache"))
    counts.clear()
    differing = [
        commit[:9]
        for commit in commits
        if judged(project, commit, home, Cache(home / "cache")) != judged(project, commit, home, NO_CACHE)
    ]
    recalled = f"{counts['recalled']} of {counts.total()}"
    return f"| {project.name} | {len(commits)} | {recalled} | {', '.join(differing) or 'none'} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clones", type=Path)
    parser.add_argument("--last", type=int, default=20)
    given = parser.parse_args()
    outcomes = Outcomes()
    cached.log.setLevel(logging.DEBUG)
    cached.log.addHandler(outcomes)
    print("| Application | Commits | Flows recalled | Commits whose results differ |\n| --- | --- | --- | --- |")
    for project in listed_projects(APPLICATIONS, given.clones.absolute()):
        with tempfile.TemporaryDirectory() as home:
            print(row_of(project, given.last, Path(home), outcomes.counts), flush=True)


if __name__ == "__main__":
    main()
