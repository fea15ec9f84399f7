"""Runs the agents of one rule execution, and adds up what they spent and saved."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import dataclass, field

from repojudge.agent.assignment import Assignment
from repojudge.agent.contract import AgentConfig, AgentEvaluationRequest, AgentEvaluationResult, Tier
from repojudge.agent.evaluate import evaluate
from repojudge.agent.llm.factory import ModelFactory
from repojudge.agent.llm.observe import cost_of
from repojudge.agent.llm.port import ModelPort, ModelReply
from repojudge.agent.llm.replay import Memory, Replaying
from repojudge.agent.prompts.compiler import Prompt
from repojudge.agent.prompts.versions import load_templates
from repojudge.agent.tools.registry import ToolContext
from repojudge.results import RuleResult
from repojudge.results.trace import Trace
from repojudge.rules.model import Pass, Rule
from repojudge.settings import RunOptions

AGENTS_AT_ONCE = 4


@dataclass(frozen=True)
class Panel:
    rule: Rule
    pass_: Pass
    predecessors: Mapping[str, RuleResult]
    tools: ToolContext
    factory: ModelFactory
    port: ModelPort
    options: RunOptions
    memory: Memory | None
    trace: Trace
    results: list[AgentEvaluationResult] = field(default_factory=list)

    def run(
        self, work: Sequence[Assignment], model: str, extraction_model: str, role: str = "judge"
    ) -> list[AgentEvaluationResult]:
        main, extraction = (Tier(name, self.factory.best_level(name)) for name in (model, extraction_model))
        limit = min(self.pass_.max_output_tokens or self.options.max_output_tokens, self.options.max_output_tokens)
        config = AgentConfig(main, extraction, limit, self.pass_)
        with ThreadPoolExecutor(AGENTS_AT_ONCE) as pool:
            running = [pool.submit(copy_context().run, self._evaluate, part, config, role) for part in work]
        results = [agent.result() for agent in running]
        self.results.extend(results)
        return results

    def _evaluate(self, assignment: Assignment, config: AgentConfig, role: str) -> AgentEvaluationResult:
        options, tools = self.options, self.tools
        prompt = Prompt(load_templates(options.prompt_version), self.rule, assignment, self.predecessors, tools)
        request = AgentEvaluationRequest(self.rule, assignment, prompt, tools, config)
        if self.memory is None:
            return evaluate(request, self.port, self.trace, self.factory.price)
        scope = f"{role} {self.rule.digest} {options.api_base}"
        replaying = Replaying(self.port, self.memory, scope, tools.evaluation_id, reuse=not options.no_reuse)
        result = evaluate(request, replaying, self.trace, self.factory.price)
        fell_back = any(reply.model not in (config.main.model, config.extraction.model) for reply in result.replies)
        if not result.verdict.has_error and not fell_back:
            replaying.keep()
        return result

    def spending(self) -> dict[str, object]:
        replies = [reply for result in self.results for reply in result.replies]
        paid, saved = [r for r in replies if not r.reused], [r for r in replies if r.reused]
        return {
            "tool_calls": sum(result.tool_calls for result in self.results),
            "input_tokens": _total([reply.usage.input_tokens for reply in paid]),
            "output_tokens": _total([reply.usage.output_tokens for reply in paid]),
            "cost": self._cost(paid),
            "models": tuple(dict.fromkeys(reply.model for reply in replies)),
            "prompt_version": load_templates(self.options.prompt_version).version,
            "reused": bool(saved) and not paid and not any(result.verdict.has_error for result in self.results),
            "saved_tokens": sum((r.usage.input_tokens or 0) + (r.usage.output_tokens or 0) for r in saved),
            "saved_cost": self._cost(saved),
        }

    def _cost(self, replies: Sequence[ModelReply]) -> float | None:
        return _total([cost_of(reply.usage, self.factory.price(reply.model)) for reply in replies])


def _total(numbers: Sequence[float | None]) -> float | None:
    return None if None in numbers else sum(filter(None, numbers))
