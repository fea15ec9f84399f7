"""Has models decide what a rule's probes left open."""

from collections.abc import Mapping, Sequence

from repojudge.agent.assignment import assignments
from repojudge.agent.contract import AgentEvaluationResult
from repojudge.agent.llm.factory import ModelFactory
from repojudge.agent.llm.port import ModelPort
from repojudge.agent.llm.replay import Memory
from repojudge.agent.merge import merged, without_fields
from repojudge.agent.panel import Panel
from repojudge.agent.prompts.compiler import Prompt
from repojudge.agent.prompts.versions import load_templates
from repojudge.agent.second_opinion import wants_second_opinion, with_second_opinion
from repojudge.agent.tools.registry import REGISTRY, ToolContext
from repojudge.agent.verdict.schema import verdict_schema
from repojudge.results import CheckResult, RuleResult
from repojudge.results.trace import Trace, no_trace
from repojudge.results.verdict import with_checks
from repojudge.rules.model import Pass, Rule
from repojudge.rules.probing import Probed
from repojudge.settings import RunOptions

__all__ = ["Memory", "estimate_tokens", "judge_rule"]

# What an estimate assumes: the turns that an agent explores, and the size of one tool output and of one answer.
CHARS_PER_TOKEN = 4
TURNS_ON_LEADS = 2
TURNS_ON_CHECKS = 3
TOOL_OUTPUT_TOKENS = 800
ANSWER_TOKENS = 150


def judge_rule(
    rule: Rule,
    pass_: Pass,
    probed: Probed,
    predecessors: Mapping[str, RuleResult],
    *,
    tools: ToolContext,
    factory: ModelFactory,
    port: ModelPort,
    options: RunOptions,
    memory: Memory | None = None,
    trace: Trace = no_trace,
) -> RuleResult:
    """A failure of the model, or a halt, leaves the open checks in error and is not raised."""
    model, work = pass_.model or options.model, assignments(rule, probed)
    if not model or not work:
        return probed.result
    panel = Panel(rule, pass_, predecessors, tools, factory, port, options, memory, trace)
    results = panel.run(work, model, pass_.extraction_model or options.extraction_model or model)
    checks = {check.id: check for check in probed.result.checks}
    for name, parts in _by_check(results).items():
        if name in probed.open:
            checks[name] = merged(checks[name], parts)
    if work[0].fields and not results[0].verdict.fields:
        checks |= without_fields(checks, probed.waiting, results[0].verdict.checks[0])

    doubted = {name for name in probed.open if wants_second_opinion(rule, checks[name], options)}
    failing = [part for part, result in zip(work, results, strict=True) if _fails(result) & doubted]
    second_model = options.second_opinion_model or model
    second = _by_check(panel.run(failing, second_model, second_model, role="second opinion"))
    checks |= {name: with_second_opinion(checks[name], second[name], second_model) for name in doubted}

    fields = {name: value for result in results for name, value in result.verdict.fields.items()}
    details = {name: detail for result in results for name, detail in result.verdict.field_details.items()}
    extracted = {"fields": probed.result.fields | fields, "field_details": probed.result.field_details | details}
    return with_checks(probed.result, checks.values()).model_copy(update=extracted | panel.spending())


def estimate_tokens(
    rule: Rule, pass_: Pass, probed: Probed, predecessors: Mapping[str, RuleResult], tools: ToolContext
) -> tuple[int, int]:
    """Input and output tokens of a first run, roughly. It calls no model."""
    input_tokens = output_tokens = 0
    for assignment in assignments(rule, probed):
        prompt = Prompt(load_templates(), rule, assignment, predecessors, tools)
        turns = min(pass_.max_turns, TURNS_ON_LEADS if assignment.leads else TURNS_ON_CHECKS)
        opening = len(prompt.system(exploring=True) + prompt.opening())
        prompts = turns * (opening + len(str(REGISTRY.schemas))) + opening + len(verdict_schema(rule, assignment).text)
        outputs_shown = sum(range(turns)) + turns - 1
        input_tokens += prompts // CHARS_PER_TOKEN + outputs_shown * TOOL_OUTPUT_TOKENS
        output_tokens += ANSWER_TOKENS * (turns + len(assignment.checks) + len(assignment.fields))
    return input_tokens, output_tokens


def _by_check(results: Sequence[AgentEvaluationResult]) -> dict[str, list[CheckResult]]:
    parts: dict[str, list[CheckResult]] = {}
    for result in results:
        for check in result.verdict.checks:
            parts.setdefault(check.id, []).append(check)
    return parts


def _fails(result: AgentEvaluationResult) -> set[str]:
    return {check.id for check in result.verdict.checks if check.status == "fail"}
