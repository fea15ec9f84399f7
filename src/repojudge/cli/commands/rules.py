"""`repojudge rules`: read, write and test rules."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from repojudge.cli import options
from repojudge.report.plain import one_line, printable

if TYPE_CHECKING:
    from repojudge.rules.model import Pack

app = typer.Typer()
group = typer.Typer(no_args_is_help=True, help="Read, write and test rules.")
app.add_typer(group, name="rules")


@group.command("test")
def test(
    folders: Annotated[list[str] | None, typer.Argument(metavar="[DIR]...")] = None, only: options.Only = None
) -> None:
    """Run a pack's examples against its probes, with no model. Exits 1 if one differs from its label."""
    from repojudge.rules.examples import load_examples
    from repojudge.rules.loader import load_pack
    from repojudge.rules.trial import try_example

    sources = folders or ["builtin"]
    pack = load_pack(sources)
    tested = [try_example(pack, example) for example in load_examples(sources, _chosen(pack, only) if only else None)]
    failed = [one for one in tested if one.problems]
    for one in failed:
        _print([f"FAIL {one.example.origin}: {one.example.name}", *(f"  {problem}" for problem in one.problems)])
    labels = [one.example.expect[name].status for one in tested for name in one.open_checks]
    _print(
        [
            f"{len(tested) - len(failed)} passed, {len(failed)} failed. "
            f"Left for `repojudge calibrate`: {labels.count('pass')} labelled pass, {labels.count('fail')} fail."
        ]
    )
    raise typer.Exit(1 if failed else 0)


@group.command("try")
def try_(source: Path, rules: options.Rules = None, only: options.Only = None) -> None:
    """Run only the probes on a folder, and print every finding, lead and pass. Nothing is stored."""
    import time

    from repojudge.rules.loader import load_pack
    from repojudge.rules.trial import Trial
    from repojudge.source.snapshot import take_snapshot

    pack = load_pack(rules or ["builtin"])
    chosen = _chosen(pack, only)
    trial = Trial(pack, take_snapshot(source))
    for rule_id in chosen:
        started = time.process_time()
        probed = trial.probed(rule_id)
        fields = " ".join(f"{k}={v!r}" for k, v in probed.result.fields.items() if v is not None)
        _print([f"{rule_id}: {probed.result.status} ({time.process_time() - started:.2f} s) {fields}"])
        for check in probed.result.checks:
            opening = probed.open.get(check.id)
            _print(
                [
                    f"  {check.id}: {'open' if opening else check.status}: {opening.summary if opening else check.reasoning}"
                ]
            )
            for e in (*check.evidence, *check.leads, *(opening.starts if opening else ())):
                _print([f"    {e.path}:{e.start_line}  {one_line(e.quote, 100)}" + (f"  [{e.note}]" if e.note else "")])


def _chosen(pack: "Pack", only: list[str] | None) -> list[str]:
    from repojudge.rules.loader import select

    names = [name.strip() for name in (options.joined(only) or "").split(",") if name.strip()]
    return [rule.id for rule in select(pack, names, ()).rules]


def _print(lines: Iterable[str]) -> None:
    for line in lines:
        typer.echo(printable(line))
