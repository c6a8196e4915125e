"""The form of the language model's answer. Its JSON schema is made from the reader's own acts, labels and intents."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from sherlock.errors import SherlockError
from sherlock.reading.acts import Kind
from sherlock.reading.history import MOST_QUOTES
from sherlock.reading.judgement import Label
from sherlock.reading.labelled import TimeLabel
from sherlock.reading.result import Intent, Trait

MOST_ACTS, MOST_MARKS, MOST_TRAITS = 12, 40, 2


class BadAnswer(SherlockError):
    """An answer that fails a check. The message never repeats any of it, since it is logged."""


class _Closed(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class SaidAct(_Closed):
    words: str
    kind: Kind
    sure: bool


class SaidMark(_Closed):
    before: str
    words: str
    label: Literal[TimeLabel, Label]
    traits: list[Trait] = Field(max_length=MOST_TRAITS)
    value: str


class Labels(_Closed):
    english: bool
    acts: list[SaidAct] = Field(max_length=MOST_ACTS)
    marks: list[SaidMark] = Field(max_length=MOST_MARKS)


class QuoteLabels(Labels):
    number: int


class Answer(Labels):
    intent: Intent
    quoted: list[QuoteLabels] = Field(max_length=MOST_QUOTES)


SCHEMA: dict[str, Any] = Answer.model_json_schema()


def answer_in(reply: str) -> Answer:
    """The answer in a reply. A server that doesn't enforce the schema may let thoughts or a code fence through."""
    text = reply.rpartition("</think>")[2]
    try:
        return Answer.model_validate_json(text[text.find("{") : text.rfind("}") + 1])
    except ValidationError:
        raise BadAnswer("The language model's answer is not in the form that was asked for.") from None
