"""Gets a valid verdict from a model: by function calling, then JSON mode, then free text."""

from collections.abc import Sequence
from dataclasses import dataclass

from repojudge.agent.contract import AgentEvaluationRequest, AgentVerdict
from repojudge.agent.llm.failures import POLICIES, describe
from repojudge.agent.llm.port import Message, ModelError, ModelPort, ModelRequest, OutputLevel, ToolSchema
from repojudge.agent.verdict import schema
from repojudge.agent.verdict.parse import PROBLEMS_TOLD, Unusable, read_answer
from repojudge.agent.verdict.proof import Proof
from repojudge.results.trace import Trace, TraceEvent

LEVELS: tuple[OutputLevel, ...] = ("function", "json", "text")
FUNCTION = "submit_verdict"
SMALLEST_SHARE = 1 / 16
TOO_LONG = "it was cut off at the output limit, so keep every reason and quote short"


@dataclass(frozen=True, slots=True)
class Findings:
    """What exploring left behind."""

    notes: str = ""
    gathered: Sequence[str] = ()
    searches: Sequence[str] = ()
    blind: bool = False
    """The model could not use tools."""


class Extraction:
    """New for each agent: it remembers the level and the size that this conversation has stepped down to."""

    def __init__(self, request: AgentEvaluationRequest, findings: Findings, port: ModelPort, trace: Trace) -> None:
        self._request, self._findings, self._port, self._trace = request, findings, port, trace
        self._schema = schema.verdict_schema(request.rule, request.assignment)
        config = request.config
        no_functions = findings.blind and config.extraction == config.main
        self._level = max(LEVELS.index(config.extraction.level), int(no_functions))
        self._share = 1.0

    def run(self) -> AgentVerdict:
        """Raises ModelError, or Halted."""
        proof = self._prove(self._valid_answer())
        repaired = self._repair(proof.problems) if proof.problems else None
        return repaired if repaired and not repaired.has_error else proof.verdict

    def _repair(self, problems: Sequence[str]) -> AgentVerdict | None:
        """The one chance to mend the evidence."""
        try:
            return self._prove(self._ask(problems[:PROBLEMS_TOLD])).verdict
        except Unusable:
            return None
        except ModelError as error:
            if POLICIES[error.kind].action != "rephrase":
                raise
            return None

    def _valid_answer(self) -> schema.Answer:
        problems: Sequence[str] = ()
        while True:
            try:
                return self._ask(problems)
            except Unusable as unusable:
                if not self._step_down("malformed") and problems:
                    model = self._request.config.extraction.model
                    raise ModelError("malformed", describe("malformed", model, str(unusable))) from None
                problems = unusable.problems
            except ModelError as error:
                if error.kind == "context_overflow" and self._share > SMALLEST_SHARE:
                    self._share /= 4
                elif error.kind == "truncated" and TOO_LONG not in problems:
                    self._step_down(error.kind)
                    problems = (TOO_LONG,)
                elif error.kind not in ("unsupported", "malformed") or not self._step_down(error.kind):
                    raise

    def _step_down(self, cause: str) -> bool:
        if self._level == len(LEVELS) - 1:
            return False
        self._level += 1
        self._trace(TraceEvent("fallback_level", LEVELS[self._level], {"cause": cause}))
        return True

    def _ask(self, problems: Sequence[str]) -> schema.Answer:
        request, findings, level = self._request, self._findings, LEVELS[self._level]
        shown = None if level == "function" else self._schema.text
        text = request.prompt.extraction(
            findings.notes, findings.gathered, shown, blind=findings.blind, share=self._share
        )
        if problems:
            text += f"\n\n{request.prompt.repair(problems)}"
        function = ToolSchema(FUNCTION, "Submit the verdict.", self._schema.json_schema)
        reply = self._port(
            ModelRequest(
                model=request.config.extraction.model,
                messages=(Message("system", request.prompt.system(exploring=False)), Message("user", text)),
                max_output_tokens=request.config.max_output_tokens,
                purpose="extract",
                prompt_version=request.prompt.templates.version,
                schema_version=schema.VERSION,
                tools=(function,) if level == "function" else (),
                forced_tool=FUNCTION if level == "function" else None,
                json_schema=self._schema.json_schema if level == "json" else None,
            )
        )
        return read_answer(reply.message, request.rule, request.assignment)

    def _prove(self, answer: schema.Answer) -> Proof:
        proof = Proof(answer, self._request.assignment, self._request.tools.snapshot, self._findings.searches)
        for citation in proof.invented:
            self._trace(TraceEvent("note", "invented_citation", input=f"{citation.path}:{citation.start_line}"))
        return proof
