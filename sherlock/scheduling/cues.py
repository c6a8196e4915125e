"""Instructions in a mail's new text that are not about times: stop, cancel, book anyway, where to meet."""

import calendar
import re

from sherlock.scheduling.preferences import Preferences

LONGEST = 5000
"""How many characters of a mail are searched for instructions."""

_POLITE = r"(?:(?:please|pls|just|kindly|now|can you|could you|you can|let's|go ahead and)[\s,]+)*"
_THING = r"(?:this|that|the|our)(?: whole| entire)? (?:meeting|call|invite|invitation|series)"
_MEETING = rf"(?:{_THING}|it|this(?: one)?|that|everything)"
_END = r"(?:[\s,]+(?:please|now|altogether|entirely|for now|thanks))*[ \t]*(?:[.!,;\n—–]|- |\?(?!\s*no\b)|$)"
_STOP = (
    r"(?:stop(?: (?:scheduling|emailing|mailing|looking|chasing|writing|working on)(?: \w+){0,2}| this)?"
    r"|stand down|hold off|unsubscribe)"
)
_CANCEL = rf"(?:cancel(?: {_MEETING})?|call {_MEETING} off|call off {_MEETING}|scrap {_MEETING})"
_UNDENIED = r"(?<!n't )(?<!not )(?<!never )(?<!no need to )(?<!longer )"
_TAKING_OVER = r"\b(?:I|we)(?:'ll| will| can) (?:take it from here|handle (?:it|this) (?:myself|ourselves))"

ADDS = re.compile(r"\b(?:also|too(?! \w+(?<!thanks)(?<!if)\b)|as well|after all|in addition|additionally)\b", re.I)
REPLACES = re.compile(r"\b(?:instead|only|make it|rather|scratch that|no longer)\b", re.I)
EVERY = re.compile(r"\b(?:any|all|either|both|whichever|each)\b", re.I)
THOSE = re.compile(r"\b(?:none|neither|those|these|either|that time)\b", re.I)
CHANGES = re.compile(r"\b(?:cancel|call (?:it|this) off|scrap|reschedul|postpon|move (?:it|this|the)|option)", re.I)
EARLIER = re.compile(r"\b(?:earlier|sooner|(?:bring|pull) (?:\w+ ){1,2}(?:forward|in)|move (?:\w+ ){1,2}up)\b", re.I)
MOVES = re.compile(rf"{_UNDENIED}\b(?:(?:move|push|shift|bump) (?:it|this)|reschedule)\b", re.I)
RESIZES = re.compile(r"\b(?:make it|extend|we(?:'ll| will| may| might)? need|only have|enough)\b", re.I)
KIND_OF_TIME = re.compile(r"an? (?:morning|afternoon|evening)|(?:morning|afternoon|evening)s", re.I)
QUESTION_END = re.compile(r"[^.!?\n]*\?")
PICKS = re.compile(
    r"\b(?:option|meant|(?:first|second|third|last) one)\b|^\W*\d(?:(?: please)?\W*$|,| or\b| works)", re.I | re.M
)
ONLY = re.compile(r"\bonly\b", re.I)
REOPENS = re.compile(r"\b(?:after all|actually|now|any ?day|any ?time|all week|whole|cleared|freed|opened up)\b", re.I)
INSISTS = re.compile(
    rf"\b(?:{_UNDENIED}(?:just book|(?<!just )book (?:\w+ ){{1,4}}(?:anyway|regardless))|(?:don't|no need to) wait)\b",
    re.I,
)
BOOKS = re.compile(r"\b(?:book|send (?:\w+ ){0,4}invit\w+|put (?:\w+ ){1,4}calendars?|calendar invite)\b", re.I)
AGREED = re.compile(
    r"\b(?:as agreed|(?:we|we've|we have|I have|I) (?:already )?agreed|already (?:agreed|confirmed))\b", re.I
)
ASKS = re.compile(r"\b(?:(?:can|could|shall|should) we|would|does|how about|what about|ask|check|see if)\b", re.I)
RETRIES = re.compile(
    r"\b(?:try again|keep trying|ask again|nudge|chase|remind|carry on|resume|other (?:times|options)|more options)\b",
    re.I,
)
ANOTHER = re.compile(r"\b(?:(?:another|second|separate|new) (?:meeting|call|session)|follow[- ]up)\b", re.I)
SERIES = re.compile(
    r"(?<!\bof )(?<!\bin )(?<!from )(?<!keep )(?<!leave )(?<!not )\b(?:the|this|our) (?:\w+ ){0,2}series\b"
    r"|\b(?:(?:cancel|move) series|all (?:of them|future|remaining)|them all|for good(?! \w)|from now on|going forward"
    r"|permanently)\b",
    re.I,
)
RHYTHM = re.compile(r"\b(?:every|\w+days|make it)\b", re.I)
ONCE = re.compile(r"\b(?:(?:just|only) (?:for )?(?:this|next|that)|week only|this once|one-off|week's)\b", re.I)
SKIPS = re.compile(rf"{_UNDENIED}\bskip(?:ping)?\b(?= (?:it|this|that|next|the|our|to|\w+day|[A-Z]\w+ \d|\d))", re.I)
CANCELS_DATE = re.compile(rf"{_UNDENIED}\b(?:cancel|call off)\b", re.I)
LEADS_TO_DATE = re.compile(r"(?:[ ,]|\b(?:it|the|our|this|one|meeting|call|on|for|just|only|and)\b)*", re.I)
RETRACTS = re.compile(r"\b(?:cancel|scrap) that\b(?! (?:meeting|call|invit))", re.I)
SPARES = re.compile(r"(?:n't|\bnot|\bnever|\bno need to) (?:cancel|call (?:it |this )?off)", re.I)
SAME_HOUR = re.compile(r"(?<!\bat the )\bsame (?:time|hour|slot)\b|\bat the same time\b(?!,)", re.I)
KEEPS = re.compile(
    rf"{_UNDENIED}\b(?:keep|leave|stick with|stay with) "
    r"(?:it as it is|it where it is|the (?:original|old|current|existing))\b",
    re.I,
)
ADDRESS_TO_ADD = re.compile(r"\b(?:add|invite|include)\b[^.!?\n@]{0,60}?([\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+)", re.I)

_CONDITION = re.compile(
    r"\b(?:(?<!know )(?<!sorry )if(?! (?:you (?:could|would|don't mind)|possible))|unless|provided|as long as)\b", re.I
)
_CHANGE = re.compile(r"\b(?:cancel|call \w* ?off|scrap|skip|mov|push|shift|reschedul|postpon)", re.I)
_ENQUIRY = re.compile(r"\b(?:when|where|what time|any (?:news|update)|status|replied|answered|booked)\b", re.I)
_LINK = re.compile(
    r"https://(?:[\w-]+\.)*(?:zoom\.us|meet\.google\.com|teams\.(?:microsoft|live)\.com|webex\.com|whereby\.com"
    r"|meet\.jit\.si|(?:meet|zoom|video)\.[\w.-]+)/[^\s<>\"]{0,500}[^\s<>\".,;:!?)]"
    r"|(?i:link|dial-in|join)(?: is| at| here)?:? +(https://[^\s<>\"]{0,500}[^\s<>\".,;:!?)])"
)
_WHEN = "(?:" + "|".join([*calendar.day_name, *calendar.month_name[1:], "Noon", "Midday"]) + ")"
_PROPER = rf"(?!{_WHEN}\b|I\b)[A-Z][\w'&-]*(?: (?:(?:of|de|the|&) )?(?!{_WHEN}\b|I\b)[A-Z][\w'&-]*){{0,4}}"
_STREET = (
    r"(?:(?:\d+ )?(?:\d+(?:st|nd|rd|th) |(?:[A-Z][a-z]+ ){1,3})(?:Street|St|Avenue|Ave|Road|Rd|Lane|Square|Boulevard)\b"
    rf"|{_PROPER})"
)
_LABELLED = re.compile(
    r"\b(?:(?:location|place|where|venue):|(?:location|venue) (?:is|will be)) +(\S[^\n]{1,119}?)(?:\.(?: |$)|\n|$)",
    re.I,
)
_PLACES = [
    re.compile(r"\b(?:in|at|to|book|use) (?:the )?((?i:(?:conference |meeting )?room) (?:[A-Z]\w*|\d[\w.]*\b))"),
    re.compile(
        rf"\b(?:in|at) (?:the (\w+ ?room\b|cafeteria|canteen|lobby)|((?:my|our) office(?: (?:on|at|in) {_STREET})?))"
    ),
    re.compile(
        r"\b(?i:meet|lunch|coffee|dinner|drinks|breakfast|(?:do|hold|have|make) it|book (?:us|it|a table))\b"
        rf"(?:(?! with )[^,\n]){{0,50}}? at ((?:the )?{_STREET}(?: on {_STREET})?)"
    ),
]
_VIDEO = re.compile(r"\b(?:(?:on|over|via|by|a) (Zoom|Teams|Google Meet|Webex)|video ?(?:call|link)|virtual)", re.I)
_OTHER_CALL = re.compile(r"\b(?:an)?other (?:\w+ )?(?:call|meeting|interview)\b[^.!?\n]*$", re.I)
_PHONE = re.compile(r"\b(?:by phone|over the phone|phone call)\b", re.I)
_ELSEWHERE = re.compile(r"\b(?:I'm|I am|I'll be|I have|I've|is|was|not|another)\b|n't\b", re.I)


def plain(text: str) -> str:
    """The part of a text that is searched, with straight apostrophes."""
    return text[:LONGEST].replace("’", "'")


def names(text: str, assistant: str) -> bool:
    """Whether the assistant is spoken to or of."""
    return bool(re.search(rf"\b{re.escape(assistant)}\b", text, re.I))


def asks(text: str, assistant: str) -> bool:
    """Whether a question about the meeting is put to the assistant by name."""
    questions = (sentence for sentence in re.findall(r"[^.!?\n]+[.!?\n]?", text) if sentence.endswith("?"))
    return any(names(question, assistant) and _ENQUIRY.search(question) for question in questions)


def has_condition(text: str) -> bool:
    """Whether a cancellation or a move hangs on an "if"."""
    return any(_CONDITION.search(sentence) and _CHANGE.search(sentence) for sentence in re.split(r"[.!?]\s|\n\n", text))


def says_stop(text: str, assistant: str) -> bool:
    """Whether the assistant is told to leave off."""
    return _orders(text, assistant, _STOP) or (names(text, assistant) and bool(re.search(_TAKING_OVER, text, re.I)))


def says_cancel(text: str, assistant: str) -> bool:
    """Whether the assistant is told, in so many words, to cancel."""
    return _orders(text, assistant, _CANCEL)


def _orders(text: str, assistant: str, order: str) -> bool:
    """Whether a sentence is that order and no more, given to the assistant by name or opening the mail."""
    name = re.escape(assistant)
    pattern = rf"(?:\b{name}[\s,:–—-]+|\A\s*){_POLITE}{order}(?:[\s,]+{name})?{_END}"
    return bool(re.search(pattern, text, re.I))


def place_in(text: str, wishes: Preferences, *, private: bool = False) -> str | None:
    """The place or link that a mail names. "On Zoom" means the user's own link, if they have one.

    Guests will see it, so from `private` mail it is taken only if it is a link or is labelled as the place.
    """
    link = _LINK.search(text)
    if link and not _OTHER_CALL.search(text, max(link.start() - 100, 0), link.start()):
        return link[1] or link[0]
    if labelled := _LABELLED.search(text):
        return labelled[1].strip()
    for sentence in re.split(r"[.!?]\s|\n\n", text):
        if _ELSEWHERE.search(sentence):
            continue
        if not private and (place := next(filter(None, (pattern.search(sentence) for pattern in _PLACES)), None)):
            return next(filter(None, place.groups()))
        if video := _VIDEO.search(sentence):
            return wishes.video_link or video[1]
        if _PHONE.search(sentence):
            return "Phone"
    return None
