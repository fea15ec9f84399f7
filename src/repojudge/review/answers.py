"""What a reviewer may say about a proposal, and the ruling that follows from it."""

import json
import re
from decimal import Decimal
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, JsonValue, StringConstraints, ValidationError, model_validator

from repojudge import limits
from repojudge.errors import UsageError
from repojudge.results import Decision, Review
from repojudge.results.proposals import Proposal
from repojudge.results.reviews import WHEN_REJECTED, Ruling
from repojudge.rules.fields import validate_value
from repojudge.rules.model import FieldSpec
from repojudge.source.secrets import mask

Settled = Literal["pass", "fail", "not_applicable", "not_assessed"]


class Answer(BaseModel):
    """A decision on one proposal. It names no reviewer: that comes from the credentials."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    subject: str = Field(description="`rule/check`, `rule/fields/name`, or `rule` to accept all that is undecided.")
    decision: Decision
    reason: Annotated[
        str, StringConstraints(strip_whitespace=True, min_length=1, max_length=limits.REVIEW_REASON_CHARS)
    ]
    status: Settled | None = Field(default=None, description="With `changed`: the check's right status.")
    dismiss: tuple[str, ...] = Field(default=(), description="With `changed`: findings to drop, as `path:line`.")
    value: JsonValue = Field(default=None, description="With `changed`: the field's right value.")
    basis: str | None = Field(default=None, description="The `basis` of the proposal you saw; another is refused.")

    @property
    def rule_id(self) -> str:
        return self.subject.partition("/")[0]

    @model_validator(mode="after")
    def _changes_fit(self) -> Self:
        changes = bool(self.status or self.dismiss or self.value is not None)
        if changes and self.decision != "changed":
            raise ValueError("a status, findings to dismiss or a value go only with the decision `changed`")
        if not changes and self.decision == "changed":
            raise ValueError("say what to change: a status, findings to dismiss, or a field's value")
        if self.subject == self.rule_id and self.decision != "accepted":
            raise ValueError("a whole rule can only be accepted; name one `rule/check` or `rule/fields/name`")
        return self


def read_answer(**given: object) -> Answer:
    try:
        return Answer.model_validate(given)
    except ValidationError as error:
        raise UsageError(f"The decision was not recorded: {_first(error)}.") from None


def rule_on_check(answer: Answer, review: Review, proposal: Proposal) -> Ruling:
    if answer.value is not None:
        raise UsageError(f"{answer.subject} is a check, which has a status and no value.")
    status = answer.status or proposal.status
    if answer.decision == "rejected":
        status = WHEN_REJECTED.get(proposal.status, "not_assessed")
    if answer.decision == "changed" and status == proposal.status and not answer.dismiss:
        raise UsageError(f"The proposal already says {status}. Accept it, or change something.")
    places = proposal.findings if "fail" in (status, proposal.status) else {}
    named = {re.sub(r"-\d+$", "", place) for place in answer.dismiss}  # reports write a range of lines as 7-9
    if unknown := named.difference(places.values()):
        known = ", ".join(list(places.values())[:10]) or "none"
        raise UsageError(f"{answer.subject} has no finding at {min(unknown)}. Its findings: {known}.")
    why = f"Dismissed by {review.reviewer}: {review.reason}"
    dismissed = {key: why for key, place in places.items() if status != "fail" or place in named}
    if status == "fail" and places and len(dismissed) == len(places):
        raise UsageError("That dismisses every finding of a failed check. Make it pass instead, or keep one.")
    return Ruling(review=review, status=status, dismissed=dismissed)


def rule_on_field(answer: Answer, review: Review, proposal: Proposal, spec: FieldSpec) -> Ruling:
    if answer.status or answer.dismiss:
        raise UsageError(f"{answer.subject} is a field, which has a value and no status or findings.")
    if answer.decision != "changed":
        return Ruling(review=review, value=proposal.value if answer.decision == "accepted" else None)
    value = _typed(answer, spec)
    if value == proposal.value:
        raise UsageError("The proposal already has this value. Accept it, or change something.")
    return Ruling(review=review, value=value)


def _typed(answer: Answer, spec: FieldSpec) -> JsonValue:
    """A form or a command line gives a list or an object as JSON text."""
    value = mask(answer.value) if isinstance(answer.value, str) else answer.value
    try:
        if isinstance(value, str) and spec.type in ("list", "object"):
            value = json.loads(value, parse_float=Decimal)
        return validate_value(spec, value)
    except ValidationError as error:
        raise UsageError(f"Bad value for {answer.subject} ({spec.type}): {_first(error)}.") from None
    except (ValueError, RecursionError):
        raise UsageError(f'Write the value of {answer.subject} ({spec.type}) as JSON, such as ["a", "b"].') from None


def _first(error: ValidationError) -> str:
    first = error.errors()[0]
    where = ".".join(map(str, first["loc"]))
    return (f"{where}: " if where else "") + first["msg"].removeprefix("Value error, ")
