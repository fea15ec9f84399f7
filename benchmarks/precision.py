"""Prints a seeded sample of the findings that code decides, up to five for each check in each tree, to be read.

python -m benchmarks.precision CORPUS [--seed N] [--passes]
"""

import argparse
import json
import random
from pathlib import Path

from benchmarks.measure import evaluate_cold
from repojudge.report.plain import one_line
from repojudge.report.wording import checks_of
from repojudge.results import EvaluationResult
from repojudge.results.findings import findings_in

FOR_EACH_CHECK = 5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--passes", action="store_true", help="also print why each check passed")
    given, number = parser.parse_args(), 0
    for tree in sorted(given.corpus.absolute().iterdir()):
        result = EvaluationResult.model_validate(json.loads(evaluate_cold(tree, "--format", "json").out))
        print(f"\n# {tree.name}: {result.verdict}, score {result.score}, coverage {result.coverage}")
        for name, rule, check in checks_of(result):
            if check.status == "pass" and given.passes:
                print(f"pass {name}: {one_line(check.reasoning)}")
            findings = findings_in(rule.id, check) if check.status == "fail" else []
            draw = random.Random(f"{given.seed} {tree.name} {name}")
            for finding in draw.sample(findings, min(FOR_EACH_CHECK, len(findings))):
                number, place = number + 1, finding.evidence
                where = f" {place.path}:{place.start_line} `{one_line(place.quote, 160)}`" if place else ""
                print(f"{number}. {check.severity} {name}{where} {one_line(finding.message)}", flush=True)


if __name__ == "__main__":
    main()
