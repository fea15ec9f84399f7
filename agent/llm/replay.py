"""Reuses a model's answer to a request that is the same in every byte.

The agent runs again in full, so its tool calls are replayed on the new snapshot and its evidence is checked there.
The first prompt or tool output that differs makes a request that nobody has answered, and from there the model is
asked. An answer can therefore never be stale.
"""

import hashlib
from dataclasses import replace
from typing import Protocol

from pydantic import BaseModel, ValidationError
from pydantic_core import to_json

from repojudge.agent.llm.failures import POLICIES
from repojudge.agent.llm.port import ErrorKind, ModelError, ModelPort, ModelReply, ModelRequest


class Memory(Protocol):
    def get(self, key: str) -> str | None: ...

    def put(self, key: str, value: str) -> None: ...


class Exchange(BaseModel):
    evaluation_id: str
    reply: ModelReply | None
    rejection: tuple[ErrorKind, str] | None = None
    """A step that the agent worked round, such as a provider's refusal of tools."""


class Replaying:
    """New for each agent. With `reuse` off it replays only its own evaluation's answers, as `resume` needs."""

    def __init__(self, port: ModelPort, memory: Memory, scope: str, evaluation_id: str, *, reuse: bool) -> None:
        self._port, self._memory, self._scope = port, memory, scope
        self._evaluation_id, self._reuse = evaluation_id, reuse
        self._fresh: dict[str, Exchange] = {}

    def __call__(self, request: ModelRequest, /) -> ModelReply:
        key = hashlib.sha256(to_json([self._scope, request])).hexdigest()
        if not self._fresh and (known := self._recall(key)):
            return self._replay(known)
        try:
            reply = self._port(request)
        except ModelError as error:
            if POLICIES[error.kind].action == "rephrase":
                self._remember(key, error.reply, (error.kind, str(error)))
            raise
        self._remember(key, reply, None)
        return reply

    def keep(self) -> None:
        """Stores the conversation. Call it only if that ended in a verdict, so that errors are never reused."""
        for key, exchange in self._fresh.items():
            self._memory.put(key, exchange.model_dump_json())

    def _remember(self, key: str, reply: ModelReply | None, rejection: tuple[ErrorKind, str] | None) -> None:
        self._fresh[key] = Exchange(evaluation_id=self._evaluation_id, reply=reply, rejection=rejection)

    def _recall(self, key: str) -> Exchange | None:
        try:
            known = Exchange.model_validate_json(self._memory.get(key) or "")
        except ValidationError:
            return None
        return known if self._reuse or known.evaluation_id == self._evaluation_id else None

    def _replay(self, known: Exchange) -> ModelReply:
        reply = known.reply and replace(known.reply, reused=known.evaluation_id != self._evaluation_id)
        if known.rejection or reply is None:
            raise ModelError(*known.rejection or ("malformed", ""), reply=reply)
        return reply
