"""Finds the mentions of a judged message. Roles, shades and picks are taken as given."""

from collections.abc import Sequence

from sherlock.grammar.facets import facet
from sherlock.reading.compose.background import Background
from sherlock.reading.compose.mention import Mention
from sherlock.reading.compose.mentions import echoes, implied, lists, needless, picks, ranges, senses
from sherlock.reading.compose.setting import Setting


def mentions_in(setting: Setting, background: Background) -> Sequence[Mention]:
    """The times, picks and bare answers that bear on the meeting, in text order, each as its own phrase tells it."""
    own_diary = setting.does("rule", "unrule", "block", "travel", "agenda", "free")  # Signs are about a meeting.
    times = [
        Mention.of(
            found.start, found.end, found.text, judged.role, found.tree,
            shade=judged.shade, traits=() if own_diary else judged.traits, sentence=setting.words.sentence(found.start),
        )
        for judged in setting.judgement.expressions
        for found in [judged.expression]
        if judged.role not in ("irrelevant", "duration") and facet(found.tree) != "zone"
    ]  # fmt: skip
    times = echoes.resolved(times, setting, background)
    said = needless.without(senses.read(picks.among(times, setting, background), setting), setting)
    said = ranges.joined(lists.completed(said, setting), setting.words) if said else said
    return sorted([*said, *implied.by(said, setting, background)], key=lambda mention: mention.start)
