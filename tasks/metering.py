"""The gate before every model call, and the record after it."""

import threading
import time
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from contextvars import copy_context
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Literal

from repojudge.agent.llm.factory import ModelFactory
from repojudge.agent.llm.observe import cost_of
from repojudge.agent.llm.port import Halted, ModelError, ModelPort, ModelReply, ModelRequest
from repojudge.rules.model import Rule
from repojudge.settings import RunOptions, Settings
from repojudge.store import calls
from repojudge.store.calls import Budget, CallEnd, CallStart, Charge
from repojudge.store.database import Connection, Database
from repojudge.tasks import budgets
from repojudge.tasks.turns import POLL_SECONDS, Turns

SWITCHED_OFF = "Model calls are switched off. Run `repojudge models on`, or set `models_enabled`, then resume."
_LEAST_OUTPUT_TOKENS = 512


@dataclass
class Meter:
    """Shared by the rules of one evaluation, or one calibration, in a process."""

    settings: Settings
    database: Database
    factory: ModelFactory
    options: RunOptions
    tenant: str
    evaluation_id: str
    payer_id: str | None = None
    """The evaluation whose budget is spent, if it is another."""
    _in_flight: set[str] = field(default_factory=set, init=False)
    _ledger: threading.Lock = field(default_factory=threading.Lock, init=False)
    _spent: list[Charge] | None = field(default=None, init=False)

    def __post_init__(self) -> None:
        self.turns = Turns(self.options.concurrency, self._affordable)

    @contextmanager
    def port(
        self, rule: Rule, estimate: Callable[[], tuple[int, int]], interrupt: Callable[[], None] = lambda: None
    ) -> Iterator[ModelPort]:
        """For one execution of a rule. `estimate` gives its input and output tokens; `interrupt` may halt it."""
        metered = _MeteredRule(self, rule, estimate, interrupt)
        port = self.factory.port(lambda inner: partial(metered.attempt, inner), metered.check)
        try:
            yield partial(metered.call, port)
        finally:
            self.turns.leave(metered)

    @property
    def budgets(self) -> tuple[Budget, ...]:
        return budgets.budgets_of(self.settings, self.options, self.tenant, self.payer_id or self.evaluation_id)

    @cached_property
    def limited(self) -> bool:
        return any(budget.max_tokens or budget.max_cost for budget in self.budgets)

    def reserve(
        self, call: CallStart, charge: Charge, charged_to: tuple[Budget, ...]
    ) -> Budget | Literal["made", "wait"]:
        """Or the budget that is short. `wait` means that calls in flight may yet leave room."""

        def if_switched_on(connection: Connection) -> Budget | None:
            if not (self.settings.models_enabled and calls.models_enabled(connection)):
                raise Halted("switched_off", SWITCHED_OFF)
            return calls.reserve(connection, call, charge, charged_to)

        with self._ledger:
            if short := self.database.run(if_switched_on):
                return "wait" if self._in_flight else short
            self._in_flight.add(call.id)
            return "made"

    def settle(self, call_id: str, end: CallEnd, charge: Charge, charged_to: tuple[Budget, ...]) -> None:
        with self._ledger:
            self._in_flight.discard(call_id)
            self._spent = self.database.run(calls.settle, call_id, end, charge, charged_to)

    def _affordable(self, need: Charge) -> bool:
        """By the totals last seen. It only paces the rules; the reservation is what keeps the limit."""
        if not self.limited:
            return True
        self._spent = self._spent or self.database.run(calls.spent, self.budgets)
        return all(budget.allows(spent, need) for budget, spent in zip(self.budgets, self._spent, strict=True))


@dataclass(eq=False)
class _MeteredRule:
    meter: Meter
    rule: Rule
    estimate: Callable[[], tuple[int, int]]
    interrupt: Callable[[], None]
    deadline: float | None = None
    spent: Charge = field(default_factory=Charge)

    def check(self) -> None:
        self.interrupt()
        if self.deadline and time.monotonic() > self.deadline:
            seconds = self.meter.options.rule_timeout_s
            raise Halted("time_limit", f"The rule ran for more than {seconds:g} s. Raise `rule_timeout_s`.")

    def call(self, port: ModelPort, request: ModelRequest) -> ModelReply:
        """A rule waits its turn outside the retries, where it holds no place that another rule needs."""
        self.meter.turns.wait(self, self._need(request), self.interrupt)
        self.deadline = self.deadline or time.monotonic() + self.meter.options.rule_timeout_s
        return port(request)

    def attempt(self, inner: ModelPort, request: ModelRequest) -> ModelReply:
        self._screen(request)
        call_id, charged_to = uuid.uuid4().hex, self.meter.budgets
        request, reserved = self._reserve(call_id, request, charged_to)

        # In a thread of its own, so that a cancellation need not wait for the provider.
        answer: Future[ModelReply] = Future()
        arguments = self._send, inner, request, call_id, reserved, charged_to, answer
        threading.Thread(target=copy_context().run, args=arguments, daemon=True).start()
        while not wait([answer], POLL_SECONDS).done:
            self.check()
        self.interrupt()
        return answer.result()

    def _screen(self, request: ModelRequest) -> None:
        meter = self.meter
        self.check()
        price = meter.factory.price(request.model)
        if reason := budgets.refusal(meter.settings, meter.tenant, request.model, price, meter.budgets):
            raise Halted("not_allowed", reason)
        if _likely_input(request) > (limit := meter.options.max_input_tokens):
            raise ModelError("context_overflow", f"The prompt is longer than `max_input_tokens` ({limit:,}).")

    def _need(self, request: ModelRequest) -> Charge:
        """What the rule may yet spend: twice its estimate, or as much again once it has outgrown that."""
        if not self.meter.limited:
            return Charge()
        input_tokens, output_tokens = self._estimate
        price = self.meter.factory.price(request.model)
        planned = budgets.charge_of(price, 2 * input_tokens, output_tokens + request.max_output_tokens)
        return max(planned, self.spent + self.spent)

    @cached_property
    def _estimate(self) -> tuple[int, int]:
        return self.estimate()

    def _reserve(
        self, call_id: str, request: ModelRequest, charged_to: tuple[Budget, ...]
    ) -> tuple[ModelRequest, Charge]:
        """Where the most that the call can cost does not fit, waits for others to settle, then asks for less output."""
        meter, price = self.meter, self.meter.factory.price(request.model)
        versions = self.rule.version, request.purpose, request.prompt_version, request.schema_version
        start = CallStart(call_id, meter.tenant, meter.evaluation_id, self.rule.id, *versions, request.model)
        input_tokens = budgets.most_input_tokens(request) if meter.limited else _likely_input(request)
        output_tokens = min(request.max_output_tokens, meter.options.max_output_tokens)
        while True:
            charge = budgets.charge_of(price, input_tokens, output_tokens)
            reservation = meter.reserve(start, charge, charged_to)
            if reservation == "made":
                return replace(request, max_output_tokens=output_tokens), charge
            if reservation == "wait":
                time.sleep(POLL_SECONDS)
                self.check()
            elif (output_tokens := output_tokens // 2) < _LEAST_OUTPUT_TOKENS:
                raise Halted("budget", budgets.shortfall(reservation))

    def _send(
        self,
        inner: ModelPort,
        request: ModelRequest,
        call_id: str,
        reserved: Charge,
        charged_to: tuple[Budget, ...],
        answer: Future[ModelReply],
    ) -> None:
        started, outcome, reply = time.monotonic(), "outage", None
        try:
            try:
                reply, outcome = inner(request), "ok"
            except ModelError as error:
                reply, outcome = error.reply, error.kind
                raise
            finally:
                end, charge = self._account(request, reply, outcome, time.monotonic() - started, reserved)
                self.spent += charge
                self.meter.settle(call_id, end, charge, charged_to)
        except BaseException as error:
            answer.set_exception(error)
        else:
            answer.set_result(reply)

    def _account(
        self, request: ModelRequest, reply: ModelReply | None, outcome: str, latency_s: float, reserved: Charge
    ) -> tuple[CallEnd, Charge]:
        price = self.meter.factory.price(request.model)
        if reply is None:
            # A provider bills nothing for what it turned away, but may bill for an answer that never reached us.
            if outcome == "outage":
                return CallEnd(outcome, latency_s), budgets.charge_of(price, budgets.most_input_tokens(request), 0)
            return CallEnd(outcome, latency_s), reserved if outcome == "timeout" else Charge()
        usage, said = reply.usage, reply.message.content + "".join(c.arguments for c in reply.message.tool_calls)
        charge = budgets.charge_of(
            price,
            usage.input_tokens or _likely_input(request),
            usage.output_tokens or budgets.likely_tokens(said),
            usage.cached_tokens,
        )
        tokens = usage.input_tokens, usage.cached_tokens, usage.output_tokens
        names = reply.provider, reply.reported_model, reply.request_id
        return CallEnd(outcome, latency_s, *names, *tokens, cost_of(usage, price)), charge


def _likely_input(request: ModelRequest) -> int:
    return budgets.likely_tokens(budgets.request_text(request))
