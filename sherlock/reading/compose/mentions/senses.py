"""The sense that the words just before an expression give it: "postponed until Friday", "back an hour"."""

import re
from bisect import bisect_left
from dataclasses import replace

from sherlock.grammar import tree as t
from sherlock.grammar.days import SATURDAY
from sherlock.grammar.facets import facet, facets, floating_day, points_back, swapped
from sherlock.reading.compose.dates import matches
from sherlock.reading.compose.mention import ANY_DAY, THAT_DAY, THAT_WEEK, THEN, Mention
from sherlock.reading.compose.mentions import absences, edges, numbers, signs
from sherlock.reading.compose.setting import Setting
from sherlock.reading.compose.words import ALTERNATIVE, BLANK, NOT, SOONER, cue

_DELAYED = cue(r"(?:postpon|wait|delay|defer|leave it|hold off)\w*")
_MOVED = cue(r"(?:postpon|wait|delay|defer|reschedul|mov|push|cancel|hold|put|leave|bump)\w*")
_ARRIVING = cue(r"arriv\w+|be (?:there|here|seated|in|back)|show up|get there|meet|come", then=r"[\w ]{0,20}$")
_FREED = cue("be (?:back|free|available|in|home)(?: (?:in |at )?(?:the office|my desk))?", then=" $")
_EXPECTED = cue(
    "(?:i|he|she|they|and)(?:'ll| will| should| could| ought to)", "^ ?should|i'm|i am", then=r"[\w ]{0,40} $"
)
_REQUIRED = cue(
    "needs?|ha(?:ve|s) to|must|got to|long as|provided|if",
    r"hop\w+|keen|want\w*|like|looking|aiming|free to|meet|talk|do|decide|try",
)
_DONE = cue("done|finished|back|free|over|through|out of")
_NOT_YET = cue(r"not|nothing|cannot|\w+n't|need|give (?:me|us|him|her|them|it)", then=r"(?: [\w']+){0,4} $")
_BOOKED_UP = cue("have|got|nothing (?:on|booked|else)|busy")
_CLAUSE = re.compile(r"[,;:(]|\b(?:but|so(?! long))\b")
_BEFORE_EVENT = cue("(?P<side>before|ahead of|prior to|after)", then=rf" (?:[\w'{BLANK}-]+ ){{1,5}}on $")
_PART_OF_A_DAY = cue(r"(?:our|my|your|staff) \w+ on|lunch|class|work|call")
_EDGE = cue(
    r"(?:(?P<first>earliest|soonest)|latest) (?:i|we|he|she|they) (?:can|could)[\w ]{0,15} (?:is|be)", then=" $"
)
_BEGINNING = cue("(?<!the )beginning(?! of)")
_BEGINS = cue("begin|start|commence", then=" $")
_SHIFTS = cue(r"back|forward|up|by|before|after|earlier|later|(?:push|mov|bump|shift|slid|delay)\w*")
_PULLED_IN = cue(r"(?:pull|bring|mov)\w* (?:it|this|that|(?:the|our) \w+) in", then=" $")
_END_OF = cue("(?P<first>first)|final", then=" $")
_ANY_WEEK = cue("an?|never|never on|any", then=" $")


def read(mentions: list[Mention], setting: Setting) -> list[Mention]:
    """The mentions in the sense that they have where they stand."""
    read = [mention if mention.scope else signs.as_judged(mention, _read(mention, setting)) for mention in mentions]
    for index in range(1, len(read)):
        read[index - 1 : index + 1] = absences.paired(read[index - 1], read[index], setting)
        read[index] = _beside_hours(read[index - 1], read[index], setting)
        read[index] = _week_after(read[index - 1], read[index])
        read[index] = _of_frame(read[index - 1], read[index], setting)
    return read


def _beside_hours(left: Mention, right: Mention, setting: Setting) -> Mention:
    """Words that point at hours with no day are such hours too: "until 1, but free after that"."""
    if not (setting.arranges and left.dayless and left.clocked and left.time):
        return right
    if right.days == THAT_DAY and right.time and setting.conversation:
        return replace(right, days=None)  # "Not the 10am, but 11 the same day."
    if not (left.habitual and right.timeless and right.days in (t.Bound("after", THEN), t.Bound("before", THEN))):
        return right
    later = right.days == t.Bound("after", THEN)
    edge = next(filter(None, (_edge(part, later) for part in t.parts_of(left.time))), None)
    side = edge and t.Bound("from" if later else "before", edge)
    return replace(right, days=None, time=side, zone=left.zone) if side else right


def _week_after(left: Mention, right: Mention) -> Mention:
    """ "The next week" is counted from a date before it in its sentence: "the 19th, or any time the next week"."""
    dated = left.days and left.sentence == right.sentence and any(isinstance(n, t.Date) for n in t.walk(left.days))
    follows = dated and right.days == t.Period("week", 1) and right.text.lower().startswith("the next")
    return replace(right, days=t.Period("week", 1, anchored=True)) if follows else right


def _of_frame(frame: Mention, edge: Mention, setting: Setting) -> Mention:
    """ "Next week, up to Thursday noon" rules out what comes after that hour."""
    bound = edge.moment
    if not (setting.arranges and isinstance(bound, t.Bound) and frame.role == edge.role == "available"):
        return edge
    if frame.one_day or frame.sentence != edge.sentence or ALTERNATIVE.search(setting.words.gap(frame.end, edge.start)):
        return edge
    return replace(edge, role="unavailable", moment=t.Bound("before" if bound.opens else "from", bound.point))


def _edge(hours: t.Node, end: bool) -> t.Node | None:
    if isinstance(hours, t.Range):
        return hours.end if end else hours.start
    return hours.point if isinstance(hours, t.Bound) and hours.opens != end else None


def _read(mention: Mention, setting: Setting) -> Mention:
    before = setting.words.before(mention.start)
    mention = _by_clock(numbers.read(_weeks(mention, setting), setting), setting)
    mention = _by_event(_days(mention, setting, before), setting)
    if mention.role != "previous" and (edge := edges.limit(mention, setting, before)):
        return edge
    if mention.role == "unavailable":
        return absences.absence(_gone_by(mention, before), setting, before)
    mention = _destination(mention, setting)
    if mention.role != "available":
        return mention
    if setting.moves and isinstance(step := mention.days or mention.moment, t.Offset) and _PULLED_IN.search(before):
        return mention.meaning(t.combine(t.Offset(step.length, -1, THEN), mention.time))  # "Pull it in a day."
    if isinstance(length := facets(mention.written).duration, t.Duration) and not mention.days:
        far = setting.moves or _SHIFTS.search(before[-30:] + setting.words.after(mention.end)[:12])
        return shifted(mention, length, setting) if far else mention
    if (end := _EDGE.search(before)) and setting.intent == "propose" and not mention.bounds:
        return _limit(mention, "from" if end["first"] else "by")
    for bound in mention.bounds:
        mention = _bound(mention, bound, setting, before)
    return (
        absences.opening(mention, setting)
        if not setting.moves and absences.returns(mention, setting, before)
        else mention
    )


def _gone_by(mention: Mention, before: str) -> Mention:
    """ "Asleep by 2" rules out what comes after, and "done by 2" what comes before."""
    bound = next((bound for bound in mention.bounds if bound.relation == "by"), None)
    if not (bound and mention.text.lower().startswith("by ")) or _DONE.search(before) or NOT.search(before):
        return mention
    parts = (replace(bound, relation="from") if part is bound else part for part in t.parts_of(mention.whole))
    return replace(mention.meaning(t.combine(*parts)), habitual=mention.habitual)


def _limit(mention: Mention, relation: t.Relation) -> Mention:
    """ "The earliest I can do is the 15th" leaves the later days open too."""
    if mention.timeless and mention.days:
        return replace(mention, days=t.Bound(relation, mention.days))
    return replace(mention, time=t.Bound(relation, mention.time)) if mention.dayless and mention.time else mention


def _destination(mention: Mention, setting: Setting) -> Mention:
    """In a move "from Tuesday to Thursday", where Tuesday is the booking's day, the range is two times."""
    booked = setting.conversation.booked if setting.conversation and setting.moves else None
    span = next((part for part in t.parts_of(mention.whole) if isinstance(part, t.Range)), None)
    if not (booked and span and mention.text.lower().startswith("from ") and " to " in mention.text.lower()):
        return mention
    start = booked.start.astimezone(setting.context.zone)
    if not matches(span.start, start.date()):
        return mention
    rest = (span.end if part is span else part for part in t.parts_of(mention.whole))
    return replace(mention.meaning(t.combine(*rest)), role="available")


def _weeks(mention: Mention, setting: Setting) -> Mention:
    """A date settles "the week after, starting the 22nd". A series or an absence "beginning next week" goes on."""
    match mention.days:
        case t.All((week, t.Bound("from", day))) if points_back(week) and facet(day) == "day":
            return replace(mention, days=t.Around("week", day)) if "week" in mention.text.lower() else mention
        case t.Range(day, t.Part("late", week)) if week == THAT_WEEK and not isinstance(day, t.Weekday):
            return replace(mention, days=t.combine(t.Around("week", day), t.Bound("from", day)))
        case t.Range(t.Weekday(which=None) as day, t.Period("weekend", 0)):
            return replace(mention, days=t.Range(day, t.Weekday(SATURDAY + 1)))
    if setting.moves and setting.conversation and " of the next week" in mention.text.lower():
        return replace(mention, days=swapped(mention.days or THEN, t.Period("week", 1), t.Period("week", 1, True)))
    goes_on = setting.does("repeat") or mention.role == "unavailable"
    if not (mention.days and goes_on and _BEGINNING.search(mention.text.lower())):
        return mention
    parts = (
        t.Bound("from", p.of) if isinstance(p, t.Part) and p.share == "early" else p for p in t.parts_of(mention.days)
    )
    return replace(mention, days=t.combine(*parts))


def _by_clock(mention: Mention, setting: Setting) -> Mention:
    """ "After that" is a time of day where a clock time was just named in passing: "it ends at noon, so after that"."""
    if not (isinstance(mention.days, t.Bound) and mention.days.point == THEN and mention.timeless):
        return mention
    judged = setting.judgement.expressions
    index = bisect_left(judged, mention.start, key=lambda j: j.expression.start)
    for last in judged[max(index - 1, 0) : index]:
        clock, close = last.expression.tree, setting.words.sentence(last.expression.start) == mention.sentence
        if last.role == "irrelevant" and close and isinstance(clock, t.Clock):
            return mention.meaning(replace(mention.days, point=clock))
    return mention


def _days(mention: Mention, setting: Setting, before: str) -> Mention:
    """ "Weekly", and "the same day" beside a date, name no days. "Never a Thursday" names all Thursdays."""
    days = mention.days
    if days and mention.keeps_hours and setting.conversation:
        return replace(mention, time=None)
    if isinstance(days, t.All) and days.parts[0] == ANY_DAY and floating_day(limit := t.combine(*days.parts[1:])):
        return replace(mention, days=limit)  # "Any day before Thursday" may lie in a week that is named elsewhere.
    if isinstance(run := mention.written, t.Duration) and run.unit == "day" and (end := _END_OF.search(before)):
        return mention.meaning(t.Nth(1 if end["first"] else -1, "day", THEN, max(int(run.amount), 1)))
    if days and before.endswith(" on ") and mention.text.lower().startswith("nights "):
        return replace(mention, time=None, habitual=False)  # Whoever is "on nights" sleeps by day.
    if isinstance(days, t.Weekday) and not days.which:
        always = mention.role == "unavailable" and _ANY_WEEK.search(before) and not mention.clocked
        return replace(mention, days=t.Every("week", 1, (days.day,))) if always or setting.does("rule") else mention
    own = [part for part in t.parts_of(days or THEN) if not (points_back(part) and facet(part) == "day")]
    if days and own != list(t.parts_of(days)) and any(isinstance(part, t.Date | t.Weekday) for part in own):
        return replace(mention, days=t.combine(*own))
    if isinstance(days, t.Part) and days.share == "rest" and mention.role == "unavailable" and setting.arranges:
        return replace(mention, days=t.Bound("through", days)) if "this" in mention.text.lower() else mention
    if days is None or not mention.recurs:
        return mention
    # Which weeks a fortnightly meeting falls in is settled by its first date.
    parts = [replace(part, interval=1) if isinstance(part, t.Every) else part for part in t.parts_of(days)]
    named = [part for part in parts if not isinstance(part, t.Every) or part.weekdays]
    if named or not mention.time:
        return replace(mention, days=t.combine(*named) if named else ANY_DAY)
    return replace(mention, days=None, habitual=True)


def _by_event(mention: Mention, setting: Setting) -> Mention:
    """In "before the board meets on the 24th" the day is a bound."""
    if not (mention.days and mention.timeless and mention.one_day and setting.intent in ("propose", "move")):
        return mention
    found = _BEFORE_EVENT.search(setting.words.lead(mention.start))
    if not found or mention.role == "previous" or _PART_OF_A_DAY.search(found[0]):
        return mention
    if mention.role == "unavailable" and not NOT.search(setting.words.lead(mention.start)):
        return mention  # "It's due before they meet on Friday" rules out no earlier day.
    if found["side"] == "after" and not setting.arranges:
        return mention  # Between people it mostly means later that day.
    return replace(mention, days=t.Bound("after" if found["side"] == "after" else "before", mention.days))


def shifted(mention: Mention, length: t.Duration, setting: Setting) -> Mention:
    """A length that is offered as a time is how far the meeting moves."""
    words = setting.words
    after = words.after(mention.end)[:12]
    sign = -1 if SOONER.search(words.before(mention.start)[-30:] + after) or after.startswith(" before") else 1
    rest = (part for part in t.parts_of(mention.written) if part is not length)
    return mention.meaning(t.combine(t.Offset(length, sign, THEN), *rest))


def _bound(mention: Mention, bound: t.Bound, setting: Setting, before: str) -> Mention:
    if "until after" in mention.text.lower():
        sense: t.Node = replace(bound, relation="after")
    elif _is_point(mention, bound, setting, before):
        sense = bound.point
    elif _is_earliest(bound, before):
        sense = replace(bound, relation="from")
    elif facet(bound) == "period" and bound.relation == "until":
        sense = replace(bound, relation="through")  # "Free until Friday" takes in Friday; "out until Friday" doesn't.
    else:
        return mention
    meant = mention.meaning(t.combine(*(sense if part is bound else part for part in t.parts_of(mention.whole))))
    return replace(meant, habitual=mention.habitual)


def _is_earliest(bound: t.Bound, before: str) -> bool:
    """Whether a time is offered from its bound on, despite the word: "not until Monday", "I'll be done by 2"."""
    clause = _CLAUSE.split(before)[-1]
    if bound.relation == "by":
        return bool(_FREED.search(before) or _EXPECTED.search(clause)) and not _REQUIRED.search(clause)
    if bound.relation == "before":
        return clause.endswith("not ")
    return bound.relation == "until" and bool(_NOT_YET.search(clause)) and not _BOOKED_UP.search(clause)


def _is_point(mention: Mention, bound: t.Bound, setting: Setting, before: str) -> bool:
    """Whether a bound only names the time at which the meeting is to be, or its series to begin."""
    if bound.relation == "from" and facet(bound) != "time":
        if facet(bound) == "moment" and (setting.does("repeat", "book") or setting.moves):
            return True
        if setting.moves and facet(bound.point) == "day" and _BEGINS.search(before):
            return True
        if setting.does("repeat") or mention.recurs:
            return setting.does("repeat") and facet(bound.point) == "period"
        begins = mention.text.lower().startswith(("effective", "starting", "beginning"))
        return not setting.conversation and (setting.intent == "fix" or (begins and setting.moves))
    if bound.relation == "by" and mention.clocked and setting.conversation and setting.does("book", "accept", "move"):
        # "We agreed on Monday by 11", as is said in Nigeria, and "I'll be by Monday at 11".
        return not (mention.traits or setting.does("suggest")) and (mention.dated or setting.moves)
    if setting.moves or setting.intent == "fix":
        moved = bound.relation in ("until", "through") and (
            _MOVED.search(setting.words.lead(mention.start)) or (setting.moves and facet(bound) == "moment")
        )
        arrives = (
            facet(bound) == "time" and not bound.opens and _ARRIVING.search(before) and not setting.does("suggest")
        )
        return bool(arrives or (moved and (setting.moves or mention.text.lower().startswith("up to"))))
    return bound.relation == "until" and bool(_DELAYED.search(before))
