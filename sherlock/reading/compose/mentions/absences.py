"""Departures and returns, told by the words just before them: "leaving at noon", "back on the 9th"."""

import re
from dataclasses import replace

from sherlock.grammar import tree as t
from sherlock.grammar.facets import facet
from sherlock.reading.compose.mention import Mention
from sherlock.reading.compose.setting import Setting
from sherlock.reading.compose.words import REACH, cue, either

_AFTERWARDS = cue(
    r"after (?:that|then)|any ?time after(?! \w)|thereafter|afterwards?|from then|then on(?:wards?)?",
    "(?:when|once|after|upon) (?:i|we|he|she|my|our)(?:'m| am| get| gets)? (?:back|returns?)",
)
_THEN = cue("then|that day")
_ARRIVES = r"land(?:s|ing)?|arriv(?:e|es|ing)|(?:fl(?:y|ies|ying)|gets?|getting) in(?:to)?(?! touch)"
_BACK = either(
    r"(?<!to.)(?<!call )(?<!get )(?<!you )(?<!it )(?<!this )(?<!fall )back(?!.to.back| to (?:you|me|him|her|them))",
    r"(?:(?<=i get )|(?<=and get ))back(?! to (?:you|me|him|her|them))",
    r"return(?:s|ing)?(?! (?:your|calls|the|it))|resum\w+|re-?open\w*",
    r"(?:re)?surfaces?|emerges?|rejoins?|ashore",
    r"(?<!at )(?<!from )(?<!go )(?<!fly )(?<!head )(?<!your )home(?= on| again)",
    _ARRIVES,
)
_IN_AGAIN = either(r"see (?:you|everyone)|(?:be|am|i'm) (?:in|available)(?: the office| again)?(?= ?(?:on|at|by)? ?$)")
_RETURN = re.compile(rf"(?:{_BACK}|(?P<weak>{_IN_AGAIN}))(?P<rest>[^,;]{{0,45}})$")
_STILL_AWAY = cue(r"out|off|away|leav\w+|but|vacation|holiday|travel\w*|gone|fly\w*")
_NEGATED = cue(r"not|\w+n't|never", then=r"[\w ]{0,12}$")
_OUT = cue("out of (?:the office|office|town)")
_LATE = re.compile(r",? \(?(?:very |quite )?late\b")
_UNTIL = cue("until|till")
_LEAVING = cue(
    r"(?<!on )(?<!ity )(?<!al )(?<!sick )leav(?:e|es|ing)",
    r"depart\w*|head(?:ing)? (?:out|off|home)|starting|beginning|as of",
    r"(?:log|sign|knock|clock)\w* (?:off|out)|hard stop|(?:fl(?:y|ies|ying)|go(?:es|ing)?) (?:out|home)",
    r"(?:fl(?:y|ies|ying)|head(?:s|ing)?|off)(?: up| down| over)? to|driv(?:e|es|ing) (?:up|down|over|out)",
    then="[^,;]{0,30}$",
)
_ARRIVAL = cue(_ARRIVES, then="[^,;]{0,30}$")
_GOES_BACK = cue(r"(?:fl(?:y|ies|ying)|go(?:es|ing)?|head(?:s|ing)?) back|return\w*", then="[^,;]{0,30}$")
_JOURNEY = cue(_ARRIVES, r"returning|(?:fl(?:y|ies|ying)|driv\w+|travel\w*|head\w*) back", then="[^,;]{0,30}$")
_NOT_BACK = cue(r"(?:not|\w+n't)[\w ]{0,9} (?:back|home|return\w*)", then=r"[\w ]{0,15}$")


def opening(back: Mention, setting: Setting) -> Mention:
    """A return opens the time from then on, unless it is the day itself that is meant: "let's talk then"."""
    rest = setting.words.plain[back.end : back.end + REACH]
    onwards = _AFTERWARDS.search(rest) or not _THEN.search(rest)
    if back.time == t.DayPart("lunch") and setting.arranges:
        return replace(back, time=t.DayPart("after lunch"), back=True)
    if not (onwards and back.days and back.one_day and setting.intent != "fix") or back.clocked or _is_midday(back):
        return replace(back, back=True)
    return replace(back, days=t.Bound("after" if is_late(back) else "from", back.days), time=None, back=True)


def _is_midday(mention: Mention) -> bool:
    return isinstance(mention.time, t.DayPart) and mention.time.name.endswith(("lunch", "afternoon"))


def is_late(mention: Mention) -> bool:
    """Whether it is an evening or a night."""
    return isinstance(mention.time, t.DayPart) and mention.time.name.endswith(("evening", "night"))


def absence(mention: Mention, setting: Setting, before: str) -> Mention:
    """Mark a return or a departure. Whoever leaves at an hour is gone for the rest of the day."""
    if (day := _last_day(mention, setting, before)) and setting.arranges:
        return replace(mention.meaning(t.Bound("through", day)), back=mention.moment is None)
    if returns(mention, setting, before):
        return replace(mention, back=True)
    if _LEAVING.search(before) and isinstance(mention.time, t.Clock | t.DayPart):
        return replace(mention, time=t.Bound("from", mention.time), leaves=True)
    if _LEAVING.search(before) or any(bound.opens for bound in mention.bounds):
        return replace(mention, leaves=True)
    days, text = mention.days, mention.text.lower()
    if isinstance(days, t.Range) and isinstance(t.parts_of(days.end)[-1], t.Date) and mention.timeless:
        # In "out of the office from 3 May until 10 May" the last date is the day of return.
        until = _UNTIL.search(text) and "inclu" not in text and setting.intent == "away" and _OUT.search(before)
        return replace(mention, back=True) if until else mention
    return mention


def _last_day(mention: Mention, setting: Setting, before: str) -> t.Node | None:
    """The day that an absence takes in, because it ends late on it or with a journey."""
    if isinstance(bound := mention.moment, t.Bound) and not bound.opens:
        end = mention.meaning(bound.point)
        return end.days if is_late(end) else None
    if isinstance(bound := mention.days, t.Bound) and not bound.opens and _LATE.match(setting.words.after(mention.end)):
        return bound.point  # "Not back until the 12th, late."
    travels = _JOURNEY.search(before) and mention.timeless and not setting.does("auto", "block")
    ends = mention.one_day and (is_late(mention) or travels) and returns(mention, setting, before)
    return mention.days if ends else None


def paired(left: Mention, right: Mention, setting: Setting) -> tuple[Mention, Mention]:
    """Two neighbours, as the ends of a stay ("I land Monday and fly home Friday") or of a trip, if they are."""
    if left.role != right.role or not (left.days and right.days) or right.sentence > left.sentence + 1:
        return left, right
    first, second = setting.words.before(left.start), setting.words.before(right.start)
    if right.role == "unavailable" and right.bounds and left.one_day and _NOT_BACK.search(second):
        return replace(left, leaves=True), right
    goes = _LEAVING.search(second) or _GOES_BACK.search(second)
    day = right.days.point if isinstance(right.days, t.Bound) and right.back else right.days
    if not (left.back and _ARRIVAL.search(first) and goes and facet(day) == "day"):
        return left, right
    gone = t.Bound("from" if right.role == "unavailable" else "through" if is_late(right) else "before", day)
    return left, replace(right, days=gone, time=None, back=False, leaves=right.role == "unavailable")


def returns(mention: Mention, setting: Setting, before: str) -> bool:
    """Whether a mention is the time at which someone is back."""
    found = _RETURN.search(before)
    if found is None or (found["weak"] and setting.intent != "away"):
        return False
    if found[0].startswith("arriv") and mention.role == "available" and setting.intent == "fix":
        return False
    senses = ("until", "through", "from") if mention.role == "unavailable" and mention.dayless else ("until", "through")
    if any(bound.relation in senses for bound in mention.bounds):
        return False
    return not _STILL_AWAY.search(found["rest"]) and not _NEGATED.search(before, 0, found.start())
