"""Has models decide what a rule's probes left open."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextvars import copy_context
from dataclasses import dataclass
from functools import partial

from repojudge.agent.assignment import assignments
from repojudge.agent.contract import AgentConfig, AgentEvaluationRequest, AgentEvaluationResult, Tier
from repojudge.agent.evaluate import evaluate
from repojudge.agent.forecast import Forecast, forecast
from repojudge.agent.llm.adapter import LitellmAdapter
from repojudge.agent.llm.budgets import cost_of
from repojudge.agent.llm.gateway import Caller, Gateway
from repojudge.agent.llm.port import Usage
from repojudge.agent.merge import merged, without_fields
from repojudge.agent.prompts.compiler import Prompt
from repojudge.agent.prompts.versions import load_templates
from repojudge.agent.second_opinion import wants_second_opinion, with_second_opinion
from repojudge.agent.tools.registry import ToolContext, tool_context
from repojudge.analysis.core import Analysis
from repojudge.results import CheckResult, RuleResult
from repojudge.results.trace import Trace, no_trace
from repojudge.results.verdict import with_checks
from repojudge.rules.model import Pass, Rule
from repojudge.rules.probing import Probed
from repojudge.settings import RunOptions

AGENTS_AT_ONCE = 4
_SECONDS_UNTIL_IDLE = 1
"""By then every agent waits for its model, so the search index costs no time to build."""


@dataclass(frozen=True)
class ModelJudge:
    """The judge of one execution of a rule, as `evaluation.run.run_rule` calls it."""

    pass_: Pass
    tools: ToolContext
    gateway: Gateway
    trace: Trace = no_trace
    interrupt: Callable[[], None] = lambda: None
    trial: str | None = None
    """Names one of several measurements of the same rule. Its calls are recorded so, and its answers are not stored."""

    def __call__(self, rule: Rule, probed: Probed, predecessors: Mapping[str, RuleResult]) -> RuleResult:
        """A failure of the model, or a halt, leaves the open checks in error and is not raised."""
        options = self.gateway.options
        prompts = prompts_of(rule, probed, predecessors, self.tools, options)
        model, extraction_model = models_for(self.pass_, options)

        def estimate() -> Usage:
            return forecast_of(prompts, self.pass_, options, self.gateway.adapter).usage

        caller = Caller(self.trial or rule.id, rule.version, estimate, self.trace, self.interrupt)
        with self.gateway.serving(caller):
            first = self._run_agents(caller, prompts, model, extraction_model, role="judge")
            checks = _merged_checks(probed, prompts, first)
            doubted = {name for name in probed.open if wants_second_opinion(rule, checks[name], options)}
            failing = [prompt for prompt, result in zip(prompts, first, strict=True) if _fails(result) & doubted]
            second_model = options.second_opinion_model or model
            second = self._run_agents(caller, failing, second_model, second_model, role="second opinion")
        checks |= {name: with_second_opinion(checks[name], _by_check(second)[name], second_model) for name in doubted}
        fields = {name: value for result in first for name, value in result.verdict.fields.items()}
        details = {name: detail for result in first for name, detail in result.verdict.field_details.items()}
        extracted = {"fields": probed.result.fields | fields, "field_details": probed.result.field_details | details}
        judged = with_checks(probed.result, checks.values())
        return judged.model_copy(update=extracted | self._effort(caller, [*first, *second]))

    def _run_agents(
        self, caller: Caller, prompts: Sequence[Prompt], model: str, extraction_model: str, role: str
    ) -> list[AgentEvaluationResult]:
        most = self.gateway.options.max_output_tokens
        main, extraction = (Tier(name, self.gateway.adapter.best_level(name)) for name in (model, extraction_model))
        config = AgentConfig(main, extraction, min(self.pass_.max_output_tokens or most, most), self.pass_)

        def run(prompt: Prompt) -> AgentEvaluationResult:
            request = AgentEvaluationRequest(prompt.rule, prompt.assignment, prompt, self.tools, config)
            return evaluate(request, self.gateway, caller, None if self.trial else f"{role} {prompt.rule.digest}")

        with ThreadPoolExecutor(AGENTS_AT_ONCE) as pool:
            running = [pool.submit(copy_context().run, run, prompt) for prompt in prompts]
            if wait(running, _SECONDS_UNTIL_IDLE).not_done:
                self.tools.search.documents()
        return [agent.result() for agent in running]

    def _effort(self, caller: Caller, results: Sequence[AgentEvaluationResult]) -> dict[str, object]:
        """Returns what the rule spent, from the record of its calls, and what stored answers saved it."""
        gateway = self.gateway
        replies = [reply for result in results for reply in result.replies]
        saved = [reply for reply in replies if reply.reused]
        saved_costs = [cost_of(reply.usage, gateway.adapter.price(reply.model)) for reply in saved]
        spend = gateway.store.spend_of(gateway.evaluation_id, caller.rule_id)
        return spend.model_dump(include={"input_tokens", "output_tokens", "cost"}) | {
            "tool_calls": sum(result.tool_calls for result in results),
            "models": tuple(dict.fromkeys(reply.model for reply in replies)),
            "prompt_version": load_templates(gateway.options.prompt_version).version,
            "reused": bool(saved) and saved == replies and not any(result.verdict.has_error for result in results),
            "saved_tokens": sum((r.usage.input_tokens or 0) + (r.usage.output_tokens or 0) for r in saved),
            "saved_cost": None if None in saved_costs else sum(filter(None, saved_costs)),
        }


def tools_for(analysis: Analysis, gateway: Gateway) -> ToolContext:
    """Makes the tools of one snapshot's agents. A provider's embeddings are paid for through the gateway."""
    settings = gateway.settings
    embed = partial(gateway.embed, settings.embedding_model) if settings.embedding_model else None
    return tool_context(analysis, gateway.evaluation_id, settings, gateway.tenant, embed)


def models_for(pass_: Pass, options: RunOptions) -> tuple[str, str]:
    """Returns the exploring model of a pass that has one, and the model that writes its verdicts."""
    model = str(pass_.model or options.model)
    return model, pass_.extraction_model or options.extraction_model or model


def prompts_of(
    rule: Rule, probed: Probed, predecessors: Mapping[str, RuleResult], tools: ToolContext, options: RunOptions
) -> list[Prompt]:
    """Returns one prompt for each agent that the rule needs."""
    templates = load_templates(options.prompt_version)
    return [Prompt(templates, rule, assignment, predecessors, tools) for assignment in assignments(rule, probed)]


def forecast_of(prompts: Sequence[Prompt], pass_: Pass, options: RunOptions, adapter: LitellmAdapter) -> Forecast:
    model, extraction_model = models_for(pass_, options)
    return forecast(
        prompts, pass_.max_turns, adapter.likely_reasoning_tokens(model), two_tiers=model != extraction_model
    )


def _merged_checks(
    probed: Probed, prompts: Sequence[Prompt], results: Sequence[AgentEvaluationResult]
) -> dict[str, CheckResult]:
    checks = {check.id: check for check in probed.result.checks}
    checks |= {name: merged(checks[name], parts) for name, parts in _by_check(results).items() if name in probed.open}
    if prompts and prompts[0].assignment.fields and not results[0].verdict.fields:
        checks |= without_fields(checks, probed.waiting, results[0].verdict.checks[0])
    return checks


def _by_check(results: Sequence[AgentEvaluationResult]) -> dict[str, list[CheckResult]]:
    parts: dict[str, list[CheckResult]] = {}
    for result in results:
        for check in result.verdict.checks:
            parts.setdefault(check.id, []).append(check)
    return parts


def _fails(result: AgentEvaluationResult) -> set[str]:
    return {check.id for check in result.verdict.checks if check.status == "fail"}
