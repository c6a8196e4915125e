"""Whose picks "same here" and "Trish's first choice" take."""

import re
from dataclasses import replace

from sherlock.conversation import Participant
from sherlock.reading.compose.setting import Setting
from sherlock.reading.compose.words import cue
from sherlock.reading.judgement import Mark
from sherlock.reading.references import Reference, references
from sherlock.windows import Windows

OPENING = 200  # characters

_OWNER = cue(r"\w+'s|\w+s(?= (?:day|time|slot|pick|choice|option)\b)")
_PRONOUN = cue("his|her|their", then=r"(?= (?:first|second|last|earlier|later|other)\b(?! day| week))")
_THEIRS = re.compile(r".{0,3}|'s (?:two|three|\w+s),? ")
_TOO = cue("(?:me|us|here|end) (?:too|as well|also)|also (?:works?|fine|good|suits?)")
_FIRST_CHOICE = cue(r"(?:first|1st|top) (?:choice|pick|option)|prefer\w*|favou?rite")
_SECOND_CHOICE = cue(r"(?:second|2nd|other) (?:choice|pick|option|one)|fall.?back|back.?up")


def liked(setting: Setting) -> Windows:
    """The picks of the person whom the writer goes along with: the one named, or else whoever spoke last."""
    people, words = _pickers(setting), setting.words
    marks = named(setting)
    meant = [p for mark in marks for p in people if _is_called(p, words.plain[mark.start : mark.end])]
    picks = next((tuple(w.in_zone(setting.context.zone) for w in person.picks) for person in meant or people), ())
    said = words.plain[marks[0].start : marks[0].end + 25] if marks else words.plain[:OPENING]
    ranks = sorted({window.rank for window in picks})
    if len(ranks) > 1 and (_FIRST_CHOICE.search(said) or _SECOND_CHOICE.search(said)):
        rank = ranks[0] if _FIRST_CHOICE.search(said) else ranks[-1]
        return tuple(replace(window, rank=0) for window in picks if window.rank == rank)
    found = references(setting.message.text) if marks and picks else ()
    chosen = next((_chosen(picks, reference) for reference in found if owns(marks[0], reference, setting)), ())
    return tuple(replace(window, rank=0) for window in chosen) or picks


def owns(person: Mark, reference: Reference, setting: Setting) -> bool:
    """Whether the words choose among that person's picks: "Flo's second", "of Flo's two, the later"."""
    if person.end <= reference.start:
        return bool(_THEIRS.fullmatch(setting.words.plain, person.end, reference.start))
    return setting.words.plain[reference.end : person.start] == " of "


def _chosen(picks: Windows, reference: Reference) -> Windows:
    in_order = sorted(picks, key=lambda window: window.start)
    places = {"earliest": (0,), "latest": (-1,), "places": reference.places}.get(reference.scope, ())
    return tuple(in_order[place] for place in places if not reference.bare and -len(picks) <= place < len(picks))


def follows(setting: Setting) -> bool:
    """Whether a yes that names no time is to someone's picks: "Gail's time is fine", "those suit me too"."""
    return bool(_pickers(setting) and (named(setting) or _TOO.search(setting.words.plain, 0, OPENING)))


def defers(setting: Setting) -> bool:
    """Whether the writer goes along with a fellow guest who has yet to choose: "whatever Edith picks"."""
    others, plain = setting.conversation.others if setting.conversation else (), setting.words.plain
    names = [plain[mark.start : mark.end] for mark in setting.judgement.marked("like")]
    return len(others) > 1 and any(_is_called(person, name) for person in others for name in names)


def _pickers(setting: Setting) -> list[Participant]:
    return [person for person in (setting.conversation.others if setting.conversation else ()) if person.picks]


def named(setting: Setting) -> list[Mark]:
    """The words for the person whom the writer goes along with: those so marked, or else "Gail's" or "her first"."""
    if marks := setting.judgement.marked("like"):
        return marks
    people, found = _pickers(setting), _OWNER.finditer(setting.words.plain, 0, OPENING)
    owners = [match for match in found if any(_is_called(person, match[0]) for person in people)]
    if not owners and people and len(people[0].picks) > 1:
        owners = list(_PRONOUN.finditer(setting.words.plain, 0, OPENING))
    return [Mark(*match.span(), "like") for match in owners]


def _is_called(person: Participant, name: str) -> bool:
    own = {*person.name.lower().replace(",", " ").split(), person.email.lower(), person.email.lower().partition("@")[0]}
    return not own.isdisjoint([*name.removesuffix("'s").split(), name.removesuffix("s")])
