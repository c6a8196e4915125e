"""Times that are the edge of someone's free time, and no start for the meeting: "she logs in at 9"."""

from dataclasses import replace

from sherlock.grammar import tree as t
from sherlock.reading.compose.mention import ANY_DAY, Mention
from sherlock.reading.compose.mentions.absences import is_late
from sherlock.reading.compose.setting import Setting
from sherlock.reading.compose.words import ALTERNATIVE, NOT, REACH, cue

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


def as_judged(said: Mention, read: Mention) -> Mention:
    """The stretch on one side of what was `said`, where the model takes that for an edge and `read` is not it yet."""
    opens, closes = "opens" in said.traits, "closes" in said.traits
    if opens == closes or said.role == "previous":
        return read
    offered = said.role == "available"
    onwards = opens == offered
    days, time = _point(said.days or said.moment), _point(said.time)
    if closes and isinstance(time, t.Clock) and not time.settled and time.hour in (7, 8):
        time, read = replace(time, hour=time.hour + 12, settled=True), said  # No day is over by 8 in the morning.
    # Hours that are offered on one day open no other days, unless someone is back then.
    daily = days in (None, ANY_DAY) or said.recurs or not said.one_day
    daily = bool(time) and (daily or (offered and onwards and not (read.back or is_late(said))))
    bounds = read.bounds if daily or said.bounds else read.day_bounds
    if {bound.opens for bound in bounds} == {onwards} or (read.back and said.one_day and opens and not offered):
        return read
    if isinstance(time, t.Range) or not (days or time) or (said.recurs and not time):
        return read
    if time and daily:
        return replace(said, time=_side(time, said, onwards=onwards))
    if time and offered:  # A stretch from an hour on one day can narrow no other offer, so its other side is ruled out.
        said, onwards, offered = replace(said, role="unavailable"), not onwards, False
    stretch = said.meaning(t.combine(_side(t.combine(days, time), said, onwards=onwards), said.zone))
    return replace(stretch, back=onwards and offered, leaves=onwards and not offered)


def of_frame(frame: Mention, edge: Mention, setting: Setting) -> Mention:
    """ "Next week, up to Thursday noon" rules out what comes after that hour."""
    bound = edge.moment
    if not (setting.arranges and isinstance(bound, t.Bound) and frame.role == edge.role == "available"):
        return edge
    if frame.one_day or frame.sentence != edge.sentence or ALTERNATIVE.search(setting.words.gap(frame.end, edge.start)):
        return edge
    return replace(edge, role="unavailable", moment=t.Bound("before" if bound.opens else "from", bound.point))


def _side(point: t.Node, said: Mention, *, onwards: bool) -> t.Bound:
    """A day or a part of one belongs to the stretch that it ends, and a clock time doesn't."""
    return t.Bound("from" if onwards else "before" if said.clocked else "through", point)


def _point(node: t.Node | None) -> t.Node | None:
    return node.point if isinstance(node, t.Bound) else node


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
