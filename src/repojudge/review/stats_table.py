"""The columns of `stats`, as the command line and the dashboard show them."""

from collections.abc import Mapping

from repojudge.report.wording import dollars, percent
from repojudge.store.stats import Figures, Stats

HEADINGS = (
    *("Proposals", "Reviewed", "Accepted", "Corrected", "Rejected"),
    *("Calls", "Median", "p95", "Cost", "Per accepted", "Errors"),
)


def stats_tables(stats: Stats) -> dict[str, list[list[str]]]:
    """Each table's rows, by what its first column names."""
    groups = {"Model": stats.by_model, "Prompt version": stats.by_prompt_version, "Rule": stats.by_rule}
    return {title: [_cells(figures) for figures in group] for title, group in groups.items()}


def _cells(figures: Figures) -> list[str]:
    rates = figures.acceptance_rate, figures.correction_rate, figures.rejection_rate
    errors = _kinds("calls", figures.call_errors), _kinds("rules", figures.rule_errors)
    return [
        figures.name,
        f"{figures.proposals:,}",
        f"{figures.reviewed:,}",
        *map(percent, rates),
        f"{figures.calls:,}",
        *("-" if seconds is None else f"{seconds:.1f} s" for seconds in (figures.latency_p50_s, figures.latency_p95_s)),
        dollars(figures.cost),
        "-" if figures.cost_per_accepted is None else dollars(figures.cost_per_accepted),
        "; ".join(filter(None, errors)) or "-",
    ]


def _kinds(what: str, errors: Mapping[str, int]) -> str:
    return f"{what}: {', '.join(f'{number:,} {kind}' for kind, number in errors.items())}" if errors else ""
