"""Mentions for what a mail means without naming a time: a bare yes or no, "before then", the subject's day."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from sherlock.grammar import tree as t
from sherlock.reading.acts import AGREEING, LIKELY
from sherlock.reading.compose.background import Background
from sherlock.reading.compose.dates import pinned
from sherlock.reading.compose.liked import follows
from sherlock.reading.compose.mention import THAT_DAY, THAT_WEEK, THEN, Answer, Known, Mention
from sherlock.reading.compose.mentions.senses import shifted
from sherlock.reading.compose.setting import Setting
from sherlock.reading.compose.words import BLANK, REACH, cue, either
from sherlock.reading.result import Role

_TRIP = "(?:the|my|our|his|her|your) (?:trip|leave|vacation|holidays?|break|conference)"
_POINTER = cue(
    rf"(?P<before>(?:before|prior to|ahead of) (?:then|that(?! \w+ing)|it(?=[.,!?])|{_TRIP}"
    r"|(?:i|we|he|she|you) (?:leave|go|head|fly)\w*)|beforehand)",
    f"after {_TRIP}|once (?:it|that)(?:'s| is) (?:all )?(?:over|done|behind|out of the way)",
    r"after (?:that|then)|(?:free|fine|good|any ?time) after(?=[.,!]|$)|thereafter|afterwards?|then on(?:wards?)?",
    r"(?:when|once|after|until|as soon as) (?:i|we|he|she|you)(?:'m|'re|'s| am| are| is| gets?| comes?) (?:back|home)",
    r"(?:when|once|after|as soon as) (?:i|we|he|she|you) returns?|(?:up)?on (?:my|our|his|her|your) return",
)
_MEETING = cue(
    r"meet\w*|talk|call|chat|speak|discuss|visit|catch up|touch base|get together|sit down|lunch|coffee|see you",
    "connect|sync|free|available|around|open|clear|fine|works?|good|great|date|time|anytime|anything|sometime",
    "(?<!hear )something|pick|find|try|book|schedule|do (?:it|this|something)",
)
_FREE = either("free|open|clear|fine|flexible|good|available|works?|ok(?:ay)?")
_OTHERWISE = cue(
    rf"(?:otherwise|other than that|apart from that|rest of \w+ days?)[\w', ]{{0,24}}{_FREE}",
    rf"{_FREE}[\w ]{{0,8}} (?:otherwise|any other time that day|the rest of the day)",
)
_OTHER_DAYS = cue(
    "(?:any|every|all|the) other (?:week)?days?|(?:pick|find) another day",
    rf"(?:otherwise|other than that|apart from that|the rest)[\w', ]{{0,24}}{_FREE}|{_FREE} otherwise",
)
_THEN = cue(r"(?:talk|meet|speak|chat|catch up|get together|connect|discuss|do)[\w ]{0,12} then")
_NEGATION = cue(r"not|no|nothing|cannot|\w+n't|unable|busy|away")
_CLAUSE_END = re.compile(r"[,;]|\b(?:but|so|and)\b")
_BROUGHT_FORWARD = cue(r"(?:bring|pull|mov)\w*(?: \w+){0,3} (?:forward|up|earlier|sooner)(?! to| by| the)")
_MOVED_BY = cue(
    r"(?:push|mov|bump|shift|slid|slip|delay|bring|pull|put)\w*[\w ]{0,30} (?:back|forward|up|out|by)", then=" $"
)
_NEW_TIME = cue("to|now|new (?:time|date)|for|until", then=r"\W*$")


def by(said: Sequence[Mention], setting: Setting, background: Background) -> list[Mention]:
    """What the acts and the function words add to the times that are said."""
    found = [*_answers(said, setting, background), *_pointers(said, setting, background)]
    if not any(mention.role == "available" for mention in (*said, *found)):
        found += _from_subject(said, setting, background)
    return found


def _answers(said: Sequence[Mention], setting: Setting, background: Background) -> Iterator[Mention]:
    """What a yes, a no, a move or a cancellation means where no words are marked for it."""
    if not background.parts:
        return
    roles, start = {mention.role for mention in said}, _unanswered(said, background)
    liked = bool(setting.judgement.marked("like"))
    split = sum(setting.judgement.acts.get(kind, 0.0) for kind in AGREEING)  # The model may not know which yes it is.
    agrees = split >= LIKELY or setting.does("accept", "book")
    changes = setting.moves or setting.does("cancel")
    meant: list[tuple[Role, Answer]] = []
    if "available" not in roles:
        seconds = setting.does("second") or (setting.does("accept") and follows(setting))
        if seconds or (liked and (agrees or not setting.does("reject"))):
            # Where nobody has picked, "same here, and I'm out on Friday" is no yes.
            meant += [("available", "like")] if background.liked or not setting.counters else []
        elif agrees and not setting.does("cancel"):
            meant.append(("available", "yes"))
        elif said and not setting.conversation and not changes and all(m.time and not m.days for m in said):
            meant.append(("available", "put"))  # "Not before 11" leaves the rest of the day that was asked about.
    if setting.does("reject") and "unavailable" not in roles and not (agrees and "available" not in roles):
        meant.append(("unavailable", "like" if liked and not agrees else "put"))
    if changes and "previous" not in roles:
        meant.append(("previous", "put"))
    if meant and (background.offer(start).put or setting.conversation):
        yield from (Mention(start, start, "", role, scope=scope) for role, scope in meant)


def _unanswered(said: Sequence[Mention], background: Background) -> int:
    """The start of the first inline answer that names no time, or else of the first."""
    starts = iter(mention.start for mention in said)
    at = -1
    for start, end, _ in background.parts:
        at = at if at >= start else next((offset for offset in starts if offset >= start), end)
        if at >= end:
            return start
    return background.parts[0][0]


def _pointers(said: Sequence[Mention], setting: Setting, background: Background) -> Iterator[Mention]:
    """Words that offer the time beside a time that is ruled out or booked. By the labels' rules they are unmarked."""
    offered = [mention for mention in said if mention.role == "available"]
    blocked = [mention for mention in said if mention.role == "unavailable" and mention.dated and not mention.scope]
    if setting.moves and not offered and background.parts and (moved := _moved(setting)):
        yield from [moved] if background.offer(moved.start).put else []
    elif blocked and setting.intent in ("propose", "move"):
        found = _beside(said, offered, setting) or (None if offered or background.parts else _rest(blocked, setting))
        found = found or (None if offered else _other_days(blocked, setting))
        yield from [found] if found else []


def _other_days(blocked: Sequence[Mention], setting: Setting) -> Mention | None:
    """Next week, in "I'm out Monday and Thursday next week, so any other day"."""
    last = blocked[-1]
    match = _OTHER_DAYS.search(setting.words.plain, last.end, last.end + REACH)
    return _pointing(match, THAT_WEEK, setting) if match and any(m.in_named_week for m in blocked[-3:]) else None


def _moved(setting: Setting) -> Mention | None:
    """ "Push it back an hour", and "bring it forward" with no distance."""
    for judged in setting.judgement.expressions:
        found, length = judged.expression, judged.expression.tree
        unmarked = judged.role == "irrelevant" and _MOVED_BY.search(setting.words.lead(found.start))
        if unmarked and isinstance(length, t.Duration):
            return shifted(Mention.of(found.start, found.end, found.text, "available", length), length, setting)
    match = _BROUGHT_FORWARD.search(setting.words.plain)
    return _pointing(match, t.Bound("before", THEN), setting) if match else None


def _beside(said: Sequence[Mention], offered: Sequence[Mention], setting: Setting) -> Mention | None:
    """ "I'm away Friday, so let's talk before then".

    Where a time is sought and the mail names only an absence, such words point at that, wherever they stand.
    """
    words, days = setting.words, [m for m in offered if not (setting.arranges and m.dayless)]
    plain = (
        setting.arranges and not days and all(m.dayless or (m.role == "unavailable" and not m.one_day) for m in said)
    )
    match = _POINTER.search(words.plain, 0 if plain else said[0].end)
    if not match or any(m.start < match.end() and match.start() < m.end for m in said):
        return None
    last = next((m for m in reversed(said) if m.end <= match.start()), said[0])
    clause = _CLAUSE_END.split(words.lead(match.start()))[-1] + match[0] + _CLAUSE_END.split(words.tail(match.end()))[0]
    close = last.sentence >= words.sentence(match.start()) - 1 and (
        clause.strip(" .!") == match[0] or _MEETING.search(clause)
    )
    if last.role != "unavailable" or ("opens" if match["before"] else "closes") in last.traits:
        return None
    if any(m.start > last.start or m.time or not m.one_day for m in days) or _NEGATION.search(clause):
        return None
    found = _pointing(match, t.Bound("before" if match["before"] else "after", THEN), setting)
    if close and last.start < found.start:
        return found
    return replace(found, start=last.end, end=last.end, sentence=last.sentence) if plain and last.dated else None


def _rest(blocked: Sequence[Mention], setting: Setting) -> Mention | None:
    """Friday, in "Friday I'm busy at 2, otherwise free" and in "out until Friday, let's talk then"."""
    first, last, words = blocked[0], blocked[-1], setting.words
    if match := _OTHERWISE.search(words.plain, first.end, last.end + REACH):
        # Unless a day is the topic, "otherwise" means any other time at all.
        opens = words.lead(first.start).partition(BLANK)[0].strip() in ("", "on")
        meant = first.one_day and ("day" in match[0] or (opens and not first.time_first))
        meant = meant and bool(first.time or BLANK in words.gap(first.end, match.start()))
    elif match := _THEN.search(words.plain, last.end, last.end + REACH):
        meant = last.back or any(bound.relation == "until" for bound in last.bounds)
    else:
        return None
    refused = _NEGATION.search(_CLAUSE_END.split(words.lead(match.start()))[-1] + match[0])
    return _pointing(match, THAT_DAY, setting) if meant and not refused else None


def _pointing(match: re.Match[str], tree: t.Node, setting: Setting) -> Mention:
    start, end = match.span()
    return Mention.of(
        start, end, setting.message.text[start:end], "available", tree, sentence=setting.words.sentence(start)
    )


def _from_subject(said: Sequence[Mention], setting: Setting, background: Background) -> list[Mention]:
    """The subject's times, for a message that offers none."""
    role = _subjects_role(said, setting)
    if role is None or not background.subject or background.offer(0).in_view:
        return []
    found: Sequence[Known] = background.subject
    if setting.moves:
        found = [time for time in found if _NEW_TIME.search(setting.message.subject[: time.start].lower())]
    days, times = [m for m in found if m.days], [m for m in found if m.dayless]
    lent = times[0] if len(times) == 1 and all(day.timeless for day in days) else None
    return [
        Mention(0, 0, day.text, role, day.written, pinned(day.dates), timed.time, timed.zone, source="subject")
        for day in days
        for timed in [lent or day]
    ]


def _subjects_role(said: Sequence[Mention], setting: Setting) -> Role | None:
    """An automatic reply's subject is not its own, and a reply's is seldom a new offer."""
    blocked, subject = [mention for mention in said if mention.role == "unavailable"], setting.message.subject
    match setting.intent:
        case "away":
            return None if blocked or ":" in subject else "unavailable"
        case "fix" | "move":
            return "available"
        case "propose" if not setting.does("reject", "decline", "tentative"):
            asks = all(isinstance(mention.time, t.Bound) for mention in blocked) if blocked else not setting.is_reply
            return "available" if asks else None
    return None
