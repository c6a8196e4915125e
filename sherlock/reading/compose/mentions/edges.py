"""Clock times that are the edge of someone's day, and no start for the meeting: "she logs in at 9"."""

from dataclasses import replace

from sherlock.grammar import tree as t
from sherlock.reading.compose.mention import Mention
from sherlock.reading.compose.setting import Setting
from sherlock.reading.compose.words import NOT, REACH, cue

_AT = r"(?: (?:work|\w+ day|the office|here|there|early|around|about|at))* $"
_SOMEONE = (
    r"(?:i|he|she|they|(?<!if )you|who|and)(?: (?:only|usually|normally|always|have to|has to|need to|needs to))?"
)
_COMES = r"(?:start|begin)s?|(?:log|clock|sign|get)s? (?:in|on)|comes? (?:in|online)"
_GOES = (
    r"finish(?:es)?|leaves?|stops?|quits?|(?:log|clock|sign|knock|head)s? (?:off|out|home)|go(?:es)? home"
    r"|(?:wrap|pack|lock|close|shut)s? up|calls? it a day"
)
_DAY_OPENS = cue(
    rf"{_SOMEONE} (?:{_COMES})|(?:day|shift) (?:starts|begins)",
    "logs (?:in|on)|(?:gets|is|'m|'s) in|opens|we open",
    then=_AT,
)
_DAY_CLOSES = cue(
    rf"{_SOMEONE} (?:{_GOES})|day (?:ends|finishes)|knock\w* off|closes|shuts|we (?:close|shut)|hard stop", then=_AT
)
_EVENT_ENDS = cue(r"ends|finishes|(?:lets|gets?) out|wraps(?: up)?|is (?:over|done)", then=_AT)
_STARTS = cue("starts|begins", then=_AT)
_UNTIL = cue("until|till?", then=r" (?:(?:[\w']+ ){1,6}at|the|my|our) $")
_BESIDE_EVENT = cue("(?P<side>before|after)", then=" (?:the|my|our|your|his|her|their) $")
_THEN_ON = cue(r"and from then|from then on|for the (?:rest of the )?(?:day|night|afternoon|evening)")
_FREE_AFTER = cue(r"after (?:that|then)|afterwards?|(?:free|time) after|from then")


def limit(mention: Mention, setting: Setting, before: str) -> Mention | None:
    """The hours that an edge leaves open, or in a refusal those that it shuts."""
    clock = mention.time
    if not (isinstance(clock, t.Clock) and mention.dayless and setting.intent == "propose") or setting.does("accept"):
        return None
    offered = mention.role == "available"
    if _UNTIL.search(before):
        return replace(mention, time=t.Bound("until", clock))
    if event := _BESIDE_EVENT.search(before):  # "before my 3pm"
        wanted = offered or NOT.search(before)
        return replace(
            mention, time=t.Bound("before" if (event["side"] == "before") == bool(wanted) else "after", clock)
        )
    begins = _is_opening(setting, before) or (setting.arranges and _STARTS.search(before))
    if not offered and (begins or _THEN_ON.search(setting.words.tail(mention.end))):
        return replace(mention, time=t.Bound("from", clock))  # What is ruled out is what begins then.
    opens = _opens(mention, setting, before)
    return None if opens is None else replace(mention, time=t.Bound("from" if opens == offered else "before", clock))


def _opens(mention: Mention, setting: Setting, before: str) -> bool | None:
    """Whether free time begins at the edge, or ends there."""
    if _DAY_CLOSES.search(before):
        return bool(_FREE_AFTER.search(setting.words.plain, mention.end, mention.end + REACH))
    return True if _EVENT_ENDS.search(before) or _is_opening(setting, before) else None


def _is_opening(setting: Setting, before: str) -> bool:
    others = setting.conversation.others if setting.conversation else ()
    names = {name for other in others for name in other.name.lower().split()}
    starts = _STARTS.search(before)
    return bool(_DAY_OPENS.search(before) or (starts and not names.isdisjoint(before[: starts.start()].split()[-2:])))
