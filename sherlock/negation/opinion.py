"""Applies the detector to the scorer's judgement: in place of the learned roles, or as a second opinion on them."""

from dataclasses import dataclass, replace

from sherlock.judgement import Judged, Judgement
from sherlock.message import Message
from sherlock.negation.detector import Negation, negations
from sherlock.reading import Reading
from sherlock.syntax.sentence import Parse

# What is left of a role's certainty when the two methods differ. Many absences have no cue ("I'm in Rome on Monday"),
# so finding none says less than finding one.
CONTRADICTED, UNCONFIRMED = 0.5, 0.97


@dataclass(frozen=True, slots=True, kw_only=True)
class Scoped(Judged):
    """A judged candidate that lies in a cue's scope."""

    negation: Negation


@dataclass(frozen=True, slots=True)
class Opinion:
    """The detector's view of the times that the scorer found relevant. Unless it `decides`, roles are left alone."""

    parse: Parse
    decides: bool

    def __call__(self, message: Message, judgement: Judgement) -> Judgement:
        relevant = {
            (judged.expression.start, judged.expression.end): number
            for number, judged in enumerate(judgement.expressions)
            if judged.role in ("available", "unavailable")
        }
        found = negations(message.text, list(relevant), self.parse, away=judgement.intent == "away")
        expressions = list(judgement.expressions)
        for span, number in relevant.items():
            expressions[number] = self._revised(expressions[number], found.get(span))
        return replace(judgement, expressions=tuple(expressions))

    def _revised(self, judged: Judged, negation: Negation | None) -> Judged:
        role, certainty = judged.role, judged.certainty
        if (role == "unavailable") != bool(negation):
            if self.decides:
                # The scorer's chance of the role that it did not choose: a time that it would rule out isn't booked.
                role, certainty = "unavailable" if negation else "available", max(judged.score - certainty, 0.0)
            else:
                certainty *= CONTRADICTED if negation else UNCONFIRMED
        if negation:
            return Scoped(judged.expression, role, judged.score, certainty, negation=negation)
        return replace(judged, role=role, certainty=certainty)

    @staticmethod
    def with_scopes(reading: Reading, judgement: Judgement) -> Reading:
        """Gives each entity the cue and the scope that were found for it."""
        found = {j.expression.start: j.negation for j in judgement.expressions if isinstance(j, Scoped)}
        entities = (
            replace(entity, cue=why.cue, scope=why.scope) if (why := found.get(entity.start)) else entity
            for entity in reading.entities
        )
        return replace(reading, entities=tuple(entities))
