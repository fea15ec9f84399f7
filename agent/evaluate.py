"""One fresh agent: explore, then extract."""

import time

from repojudge.agent.contract import AgentEvaluationRequest, AgentEvaluationResult, AgentVerdict
from repojudge.agent.explorer import Explorer
from repojudge.agent.llm.observe import Observed, PriceOf
from repojudge.agent.llm.port import Halted, ModelError, ModelPort
from repojudge.agent.verdict.extraction import Extraction
from repojudge.results import CheckResult
from repojudge.results.trace import Trace

# Carries the error of an agent that had only fields to extract.
FIELDS_CHECK = "(fields)"


def evaluate(request: AgentEvaluationRequest, port: ModelPort, trace: Trace, price: PriceOf) -> AgentEvaluationResult:
    """A failure of the model, or a halt, gives checks in error and is not raised."""
    started = time.monotonic()
    observed = Observed(port, trace, price)
    explorer = Explorer(request, observed, trace)
    try:
        verdict = Extraction(request, explorer.run(), observed, trace).run()
    except (ModelError, Halted) as error:
        names = [check.id for check in request.assignment.checks] or [FIELDS_CHECK]
        failed = (CheckResult(id=name, status="error", error_kind=error.kind, reasoning=str(error)) for name in names)
        verdict = AgentVerdict(tuple(failed))
    return AgentEvaluationResult(verdict, explorer.tool_calls, tuple(observed.replies), time.monotonic() - started)
