"""The tool loop: ask the model, answer its calls, until it has seen enough."""

import time
from dataclasses import replace

from repojudge.agent.contract import AgentEvaluationRequest
from repojudge.agent.llm.port import Message, ModelError, ModelPort, ModelRequest, ToolCall
from repojudge.agent.prompts.marker import as_data
from repojudge.agent.safety.loops import LoopDetector
from repojudge.agent.tools.registry import REGISTRY
from repojudge.agent.verdict.extraction import Findings
from repojudge.agent.verdict.parse import without_thinking
from repojudge.results.trace import Trace, TraceEvent

SEARCHING_TOOLS = ("search_code", "list_files", "find_tests")
CALL_CHARS = 200
LAST_TURN = "This is your last turn. Call no tool, and write your findings now."
NO_CALLS_LEFT = "Error: the limit of tool calls is reached, so this call was not run."
DROPPED = "[This older tool output was dropped to fit your context. Ask for a smaller part if you still need it.]"


class Explorer:
    """New for each agent."""

    def __init__(self, request: AgentEvaluationRequest, port: ModelPort, trace: Trace) -> None:
        self._request, self._port, self._trace = request, port, trace
        self._limits = request.config.pass_
        self._detector = LoopDetector(self._limits.loop)
        self._messages: list[Message] = []
        self._gathered: list[str] = []
        self._searches: list[str] = []
        self.tool_calls = 0

    def run(self) -> Findings:
        """Raises ModelError, or Halted."""
        if self._request.config.main.level != "function" or not self._limits.max_turns:
            return Findings(blind=True)
        try:
            notes = without_thinking(self._converse())
        except ModelError as error:
            if error.kind not in ("unsupported", "context_overflow", "truncated", "malformed"):
                raise
            self._trace(TraceEvent("note", "exploring_ended", {"cause": error.kind}))
            return Findings(
                "", self._gathered, self._searches, blind=error.kind == "unsupported" and not self.tool_calls
            )
        return Findings(notes, self._gathered, self._searches)

    def _converse(self) -> str:
        prompt = self._request.prompt
        self._messages += [Message("system", prompt.system(exploring=True)), Message("user", prompt.opening())]
        last = False
        for turn in range(1, self._limits.max_turns + 1):
            reply = self._ask()
            self._messages += [reply, *map(self._answer, reply.tool_calls)]
            if last or not reply.tool_calls:
                break
            last = turn + 1 == self._limits.max_turns or self.tool_calls >= self._limits.max_tool_calls
            if notices := self._loop_warnings(reply.tool_calls) + [LAST_TURN] * last:
                self._messages.append(Message("user", "\n".join(notices)))
        return reply.content

    def _ask(self) -> Message:
        config = self._request.config
        while True:
            request = ModelRequest(
                model=config.main.model,
                messages=tuple(self._messages),
                max_output_tokens=config.max_output_tokens,
                prompt_version=self._request.prompt.templates.version,
                tools=REGISTRY.schemas,
            )
            try:
                return self._port(request).message
            except ModelError as error:
                if error.kind != "context_overflow" or not self._drop_old_output():
                    raise

    def _answer(self, call: ToolCall) -> Message:
        if self.tool_calls >= self._limits.max_tool_calls:
            return Message("tool", NO_CALLS_LEFT, tool_call_id=call.id)
        self.tool_calls += 1
        started = time.monotonic()
        output = REGISTRY.call(self._request.tools, call.name, call.arguments)
        detail, took = {"is_error": output.is_error}, time.monotonic() - started
        self._trace(TraceEvent("tool", call.name, detail, took, call.arguments, output.text))
        if not output.is_error:
            heading = " ".join([call.name, *call.arguments.split()])[:CALL_CHARS]
            self._gathered.append(f"> {heading}\n{output.text}")
            if call.name in SEARCHING_TOOLS:
                self._searches.append(heading.removesuffix(" {}"))
        return Message("tool", as_data(output.text), tool_call_id=call.id)

    def _loop_warnings(self, calls: tuple[ToolCall, ...]) -> list[str]:
        warnings = [warning for warning in map(self._detector.observe, calls) if warning][-1:]
        for warning in warnings:
            self._trace(TraceEvent("loop_warning", warning.pattern))
        return [warning.message for warning in warnings]

    def _drop_old_output(self) -> bool:
        """Drops the older half of the tool output, by size. False if there was none left."""
        outputs = {i: len(m.content) for i, m in enumerate(self._messages) if m.role == "tool" and m.content != DROPPED}
        to_free = sum(outputs.values()) / 2
        for index, size in outputs.items():
            if to_free > 0:
                self._messages[index] = replace(self._messages[index], content=DROPPED)
                to_free -= size
        return bool(outputs)
