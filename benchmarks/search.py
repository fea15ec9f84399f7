"""Scores ranked search on the query sets of MinishLab/semble's benchmark (MIT; model-labelled by its authors).

    python benchmarks/search.py TREES QUERIES

TREES holds one checkout for each set, and QUERIES their `NAME.json` files.
REPOJUDGE_EMBEDDING_MODEL=local adds vectors.
"""

import argparse
import json
import math
import statistics
import time
from pathlib import Path

from repojudge.analysis.search.chunks import Hit
from repojudge.analysis.search.index import search_index
from repojudge.analysis.syntax import index_syntax
from repojudge.settings import load_settings
from repojudge.source.snapshot import take_snapshot

TUNED_ON = {"flask": "src/flask", "gin": "", "commons-lang": "src/main/java/org/apache/commons/lang3"}
HELD_OUT = {"starlette": "starlette", "monolog": "src/Monolog", "express": "lib"}
DEPTH = 10


def ndcg(hits: list[Hit], wanted: set[str], folder: str) -> float:
    """Binary NDCG, counting the first hit in each listed file."""
    paths = [Path(folder, hit.path).as_posix() for hit in hits]
    gained = sum(1 / math.log2(paths.index(path) + 2) for path in wanted if path in paths)
    return gained / sum(1 / math.log2(rank + 2) for rank in range(min(len(wanted), DEPTH)))


def score(tree: Path, folder: str, queries: Path) -> float:
    settings, snapshot = load_settings(), take_snapshot(tree / folder)
    index = search_index(snapshot, index_syntax(snapshot), settings, settings.tenant)
    scores = []
    for case in json.loads(queries.read_text(encoding="utf-8")):
        wanted = {each if isinstance(each, str) else each["path"] for each in case["relevant"] + case["secondary"]}
        scores.append(ndcg(index.search(case["query"], DEPTH), wanted, folder))
    return statistics.mean(scores)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("trees", type=Path)
    parser.add_argument("queries", type=Path)
    arguments = parser.parse_args()
    print("| Set | Role | NDCG@10 | CPU seconds |\n| --- | --- | --- | --- |")
    scores = {}
    for name, folder in (TUNED_ON | HELD_OUT).items():
        started = time.process_time()
        scores[name] = score(arguments.trees / name, folder, arguments.queries / f"{name}.json")
        role = "tuned on" if name in TUNED_ON else "held out"
        print(f"| {name} | {role} | {scores[name]:.3f} | {time.process_time() - started:.1f} |")
    for label, names in {"tuned on": TUNED_ON, "held out": HELD_OUT, "all": scores}.items():
        print(f"| mean | {label} | {statistics.mean(scores[name] for name in names):.3f} | |")


if __name__ == "__main__":
    main()
