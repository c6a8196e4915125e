"""A mail's times and people worked out again, once it is known which meeting it names. The model is not asked twice."""

from collections.abc import Sequence
from dataclasses import replace

from sherlock.conversation import Conversation, Participant
from sherlock.mail.text import isolate
from sherlock.message import Message
from sherlock.reading import names
from sherlock.reading.acts import LIKELY, Act, Acts
from sherlock.reading.assemble import assemble
from sherlock.reading.confidence import TRUSTING
from sherlock.reading.interpret import with_times
from sherlock.reading.labelled import Span, judgement_of
from sherlock.reading.result import Reading


def read_again(message: Message, reading: Reading, conversation: Conversation) -> Reading:
    """The reading in another conversation, where "an hour later" or "the same time on Friday" has its meaning."""
    own = Acts(act for act in reading.acts if not act.quoted)
    message = replace(isolate(message), conversation=conversation, earlier=(), answers=())
    spans = [
        Span(entity.start, entity.end, "length" if entity.role == "duration" else entity.role, entity.traits)
        for entity in reading.entities
        if entity.role != "irrelevant"
    ]
    judgement = judgement_of(message, spans, {act.kind for act in own if act.probability >= LIKELY})
    found = assemble(message, judgement, lambda earlier: judgement_of(earlier, (), ()), lambda _: [], TRUSTING)
    minutes = next((act.number for act in found.acts if act.kind == "length"), None)
    acts = (
        replace(
            _about(act, conversation.others),
            previous=found.previous if act.kind in ("move", "cancel", "once", "every") else (),
            number=minutes or act.number if act.kind == "length" else act.number,
        )
        for act in with_times(own, found.available, found.unavailable)
    )
    unread = () if spans else reading.doubts
    return replace(found, acts=tuple(acts), doubts=found.doubts or unread, naming=reading.naming)


def _about(act: Act, others: Sequence[Participant]) -> Act:
    known = names.named(act.person, others) if act.kind == "people" and "@" not in act.person else None
    return replace(act, person=known.email) if known else act
