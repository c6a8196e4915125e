"""Tells words of time from their look-alikes (room 12, "may", "sat", v4.2) by the tokens around them."""

import re
from bisect import bisect_left

from sherlock.grammar import zones
from sherlock.grammar.lexicon import DIGITS, MONTHS, NUMBERS, ORDINALS, PLURAL_UNITS, UNITS, WEEKDAYS, words
from sherlock.grammar.tokens import OTHER, Tokens

NUMERIC = frozenset(DIGITS) | words("#:# ### #### #.# #/# #/#/#")
_LABELS = words(
    """room rm suite ste floor level ext extension x version v ver release build page pages p pp section chapter item
    items option number no num nr flight gate seat table figure fig step phase apt unit box id code pin passcode ref
    invoice order ticket issue pr sprint slide slides line lines exhibit article clause paragraph route highway
    tel phone fax cell mobile usd eur gbp rs inr aud python ios android windows grade rule part"""
)
_MEASURES = words(
    """percent pct million billion trillion thousand hundred k mm bn mw mwh kw gb mb kb kg km lb lbs ft feet cents
    dollars euros pounds people persons times x miles points bcf mmbtu"""
)
_LEADS = words(
    """on this next last coming until through by before after from to for every each of and or in since between
    early mid late - / , ( not except say about do during"""
)
_CLOCK_ENDS = words("am pm noon midnight o'clock h hours today tomorrow") | NUMERIC
_CLOCK_ENDS |= words("morning afternoon evening mornings afternoons evenings later earlier onwards")
_CLOCK_ENDS |= words("two three four five six seven eight nine ten eleven twelve thirty")
_NOT_PLACES = words("start end arrival departure travel meeting show game some what which free this that a the face")
_CONTINENTS = words("africa america asia australia europe")
_ORDINARY = words("art cat eat wet west z central mountain atlantic pacific eastern")
_ZONE_LIKE = re.compile(r"[A-Z]{1,3}[SD]T|[A-Z][B-DF-HJ-NP-TV-Z]T")
_PLAIN_CAPITALS = words("must just last best test list cost post host most fast past first rest act apt opt ppt")
# What may come after a number that is a time, and seldom after one that counts something.
_FOLLOWERS = words(
    """works work worked is isn was would wouldn will won should could can might may does doesn do suits suit sounds
    looks seems ok okay fine good great perfect then instead please pls if so but and or to for in on at with as by
    from until too also though because when unless that this next the a i we you he she they it my your our their
    here there now sharp ish onwards either anyway again each every after before which while since ideally maybe
    tho thanks thx cheers only not no anytime any except latest earliest via over already still right free let
    available open booked blocked taken best better both all gives lol its
    his perhaps always plus daily weekdays most stands clashes fits makes same are were
    isnt wont doesnt cant w possible convenient easier ideal otherwise about regarding yours mine
    inclusive included meeting call slot lesson appointment session rather has have had be been
    just must around during regardless"""
)
_OWN_STATE = words("' am are can could have should will")
_SUSPECTS = words("may march sat sun wed mar jan april june august tu time a p m here there")
_SUSPECTS |= frozenset(zones.ABBREVIATIONS)
_SUSPECT_KEYS = NUMERIC | {"am", "pm", "noon"}
_INITIALS = {"M": "monday", "T": "tuesday", "Tu": "tuesday", "W": "wednesday", "Th": "thursday", "F": "friday"}
_INITIAL = re.compile(r"(?:T[uh]?|[MWF])\b")
_JOINED_INITIALS = re.compile(rf"(?<![\w/-])(?!M-F|M/W/F|[MT]/F){_INITIAL.pattern}(?:[/-]{_INITIAL.pattern})+(?![/-])")
# A signature's lines start with these letters too: "M: 0412 345 678", "W: example.com".
_CONTACT = r".{0,40}(?:[\d ().]{9}|\.[a-z]{2})"
_LISTED_INITIAL = re.compile(rf"(?m)^[-*• \t]{{0,9}}({_INITIAL.pattern}) ?[-–: ](?!{_CONTACT})")
_ROUND = words("00 15 30 45")
_NEARBY = 40  # tokens


def disambiguate(tokens: Tokens) -> None:
    """Change the keys of tokens that their neighbours show to be something else."""
    keys = tokens.keys
    if not {"w", "th", "f"}.isdisjoint(tokens.words):
        _mark_initials(tokens)
    for i in [i for i, word in enumerate(tokens.words) if word in _SUSPECTS or keys[i] in _SUSPECT_KEYS]:
        word = tokens.words[i]
        if keys[i] in NUMERIC:
            if letter := _week_letter(tokens, i):
                keys[letter] = "cw"
            elif _is_label(tokens, i):
                keys[i] = OTHER
            elif keys[i] == "#:#" or (keys[i - 1] == "at" and tokens.written(i + 1).isupper()):
                _mark_unlisted_zone(tokens, i + 1)
            elif keys[i + 1] == "h":
                _mark_unlisted_zone(tokens, i + 2)
        elif word in _SUSPECTS:
            _reconsider(tokens, i, word)
        elif keys[i] == "noon" or (keys[i] in ("am", "pm") and keys[i - 1] in NUMERIC):
            _mark_unlisted_zone(tokens, i + 1)
    if "@" in tokens.text:
        for i, word in enumerate(tokens.words):
            if word[:1] == "@" and word[1:]:
                _mask_address(tokens, i)


def _mark_initials(tokens: Tokens) -> None:
    """Spell out the weekdays in "T/Th", and those that head three or more lines of a list."""
    heads = list(_LISTED_INITIAL.finditer(tokens.text))
    spans = [head.span(1) for head in heads] if len({head[1] for head in heads}) > 2 else []
    for start, end in (*spans, *(joined.span() for joined in _JOINED_INITIALS.finditer(tokens.text))):
        for i in range(bisect_left(tokens.starts, start), bisect_left(tokens.starts, end)):
            if day := _INITIALS.get(tokens.written(i)):
                tokens.keys[i] = tokens.words[i] = day


def _week_letter(tokens: Tokens, i: int) -> int | None:
    """Where the French "S" or Swedish "v." stands that makes a number a week's: "in S11", but not "in S3"."""
    dotted = tokens.words[i - 1] == "."
    at = i - 1 - dotted
    glued = tokens.word(at) == ("v" if dotted else "s") and len(tokens.words[i]) == 2 and not tokens.gap(i)
    return at if glued and tokens.word(at - 1) in ("in", "of", "from", "until", "or") else None


def _is_label(tokens: Tokens, i: int) -> bool:
    """Whether a number names or measures something."""
    keys, before, after = tokens.keys, tokens.words[i - 1], tokens.words[i + 1]
    foreign = keys[i - 1] == OTHER or (len(before) == 1 and before not in "qht")
    if foreign and before.isalpha() and not tokens.gap(i):
        return True
    if after.isalpha() and not tokens.gap(i + 1) and keys[i + 1] == OTHER and after not in ("a", "p"):
        return after not in zones.ABBREVIATIONS and keys[i] != "####"
    if keys[i] in ("#:#", "#/#/#") or keys[i + 1] in ("am", "pm") or keys[i + 1] in MONTHS:
        return False
    if before in (".", ":") and tokens.word(i - 2) in _LABELS:
        return tokens.word(i - 2) != "windows" if before == ":" else len(tokens.word(i - 2)) <= 3
    if before == "-" and not tokens.gap(i) and not tokens.gap(i - 1) and keys[i - 2] == OTHER:
        return tokens.word(i - 2) != "•"
    named = before in _LABELS and not (before == "no" and "\n" in tokens.gap(i))
    return (named and keys[i + 1] not in UNITS and keys[i + 1] not in PLURAL_UNITS) or after in _MEASURES


def _reconsider(tokens: Tokens, i: int, word: str) -> None:
    keys = tokens.keys
    if word == "time":
        _mark_place(tokens, i)
    elif word in ("here", "there"):
        _mark_whereabouts(tokens, i)
    elif word in ("a", "p"):
        code = keys[i - 1] in ("###", "####") and tokens.words[i - 1][-1] not in "05"  # "a 409A valuation"
        if keys[i - 1] in NUMERIC and not (code or tokens.gap(i)):
            keys[i] = word + "m"
    elif word == "m":
        if tokens.gap(i) or (keys[i - 1] not in NUMERIC and tokens.word(i - 1) != "'"):
            keys[i] = OTHER
    elif word in zones.ABBREVIATIONS:
        mount = word == "mt" and (tokens.written(i) == "Mt" or tokens.word(i - 1) in ("in", "at"))
        if not mount and (word not in _ORDINARY or _after_clock(tokens, i)):
            keys[i] = "ZONE" if word not in ("utc", "gmt") else "utc"
    elif not _is_calendar_word(tokens, i, word):
        keys[i] = OTHER


def _after_clock(tokens: Tokens, i: int) -> bool:
    before = tokens.key(i - 2) if tokens.key(i - 1) in ("(", ",", ")") else tokens.key(i - 1)
    if tokens.words[i] in ("art", "cat", "eat", "wet", "west"):
        return before in _CLOCK_ENDS and tokens.written(i).isupper()
    return before in _CLOCK_ENDS or tokens.word(i + 1) in ("time", "standard", "daylight", "timezone")


def _is_calendar_word(tokens: Tokens, i: int, word: str) -> bool:
    """Whether a word that is also a verb or a name is meant as a month or weekday."""
    before, after, capital = tokens.word(i - 1), tokens.word(i + 1), tokens.written(i)[0].isupper()
    numbered = tokens.key(i + 1) in NUMERIC or (after in ORDINALS and (after[0].isdigit() or word in MONTHS))
    numbered |= after in ("twenty", "thirty") and word in MONTHS
    if numbered:
        return capital or before not in ("i", "we", "you", "they", "he", "she")
    if word in ("sat", "sun", "wed", "tu"):
        timed = after in _AFTER_WEEKDAY or after in MONTHS or tokens.word(i + 1 + (after in ("and", "/"))) in WEEKDAYS
        clocked = after in ("at", "from", "before", "after") and tokens.key(i + 2) in (*NUMERIC, "about")
        timed |= clocked and before in _BEFORE_SATURDAY
        timed |= before == "and" and tokens.word(i - 2) in WEEKDAYS and not after.isalpha()
        if word == "tu" or (before == "the" and word != "wed"):
            return timed
        return timed or word == "wed" or (not _starts_name(tokens, i) if capital else before in _LEADS - {"and"})
    dated = tokens.key(i - 1) in NUMERIC or (before in ORDINALS and before[0].isdigit())
    if word == "may" and not capital:
        return (dated or before in _LEADS - {"and", "or", ",", "this", "("}) and after not in _AFTER_MODAL
    if word == "may" and after in ("i", "we", "you", "be", "not", "have") and not dated and before not in _LEADS:
        return False
    return dated or (not _starts_name(tokens, i) if capital else before in _LEADS or word not in ("march", "mar"))


_AFTER_WEEKDAY = words("morning afternoon evening night am pm works best so or yes never ?")
_BEFORE_SATURDAY = words("it them you us meet is 's , : .") | {""}
_AFTER_MODAL = words("be have not work need want also suit well help take get go come change")


def _starts_name(tokens: Tokens, i: int) -> bool:
    """Whether a surname or the rest of a firm's name follows, as in "April Jones"."""
    after = tokens.written(i + 1)
    return tokens.key(i + 1) == OTHER and after.istitle() and len(after) > 2 and tokens.gap(i + 1) == " "


def _mark_place(tokens: Tokens, i: int) -> None:
    """Mark the name before "time", as in "9am New York time"."""
    start = i
    while i - start < 3 and tokens.word(start - 1).isalpha() and tokens.key(start - 1) not in _CLOCK_ENDS:
        start -= 1
    for first in range(start, i):
        name = " ".join(tokens.words[first:i])
        if (tokens.key(i + 1) in NUMERIC or tokens.key(i + 2) in NUMERIC) and _is_place(name):
            tokens.keys[first:i] = ["PLACE"] * (i - first)
            return
        if tokens.key(first - 1) in _CLOCK_ENDS or tokens.key(first - 1) in ("(", ",", "in", ")"):
            unlisted = all(tokens.keys[j] in (OTHER, "new") and tokens.written(j)[0].isupper() for j in range(first, i))
            if (unlisted and tokens.words[i - 1] not in _NOT_PLACES and "\n" not in tokens.gap(first)) or (
                tokens.keys[i - 1] not in ("my", "your", "same", "any", "the") and _is_place(name)
            ):
                tokens.keys[first:i] = ["PLACE"] * (i - first)
                return


def _mark_whereabouts(tokens: Tokens, i: int) -> None:
    """Mark the town in "15:30 here in Stuttgart", unless towns in other zones share its name."""
    if tokens.key(i - 1) in _CLOCK_ENDS and tokens.key(i + 1) == "in" and tokens.written(i + 2).istitle():
        for end in (i + 4, i + 3):
            named = set(zones.zones_called(" ".join(tokens.words[i + 2 : end]), ""))
            if len(named) == 1 and not _starts_name(tokens, end - (tokens.key(end) != ",")):
                tokens.keys[i + 2 : end] = ["PLACE"] * (end - i - 2)
                return


def _is_place(name: str) -> bool:
    return zones.unaccented(name).removesuffix(" standard").removesuffix(" daylight") in zones.places()


def _mark_unlisted_zone(tokens: Tokens, i: int) -> None:
    """Mark what follows a clock time if it looks like a zone: "3pm XST", "3pm in London"."""
    bracketed = tokens.key(i) == "("
    i += 2 * (tokens.keys[i : i + 3] in ([",", "hour", "of"], [",", "time", "of"]))
    i += bracketed or tokens.key(i) in ("in", "of")
    written = tokens.written(i)
    if tokens.key(i) not in (OTHER, "new") or not written[:1].isupper() or "\n" in tokens.gap(i):
        return
    if tokens.words[i] in zones.ABBREVIATIONS or (bracketed and ")" not in tokens.keys[i : i + 3]):
        return
    if tokens.word(i + 1) == "/" and tokens.words[i] in _CONTINENTS:
        tokens.keys[i] = "PLACE"
        tokens.keys[i + 2] = "PLACE" if tokens.word(i + 2) else ""
        return
    if _ZONE_LIKE.fullmatch(written) and tokens.words[i] not in _PLAIN_CAPITALS:
        tokens.keys[i] = "ZONE"
        return
    for end in (i + 2, i + 1):
        if end < len(tokens.keys) and _is_place(" ".join(tokens.words[i:end])) and not _starts_name(tokens, end - 1):
            tokens.keys[i:end] = ["PLACE"] * (end - i)
            return


def _mask_address(tokens: Tokens, i: int) -> None:
    """Mask the part of a mail address before its @."""
    while i > 0 and not tokens.gap(i) and tokens.words[i - 1][0] != "@":
        i -= 1
        tokens.keys[i] = OTHER


def ends_freely(tokens: Tokens, start: int, end: int) -> bool:
    """Whether the number that ends a match is followed by nothing that it could be counting."""
    after = tokens.word(end)
    if after in UNITS or after in PLURAL_UNITS or (after == "-" and tokens.word(end + 1) in UNITS):
        return False
    if after in _FOLLOWERS or not after[:1].isalpha() or "\n" in tokens.gap(end):
        return True
    if after in ("out", "back", "up", "down"):
        return tokens.word(end + 1) in ("here", "there", "home")
    return after in WEEKDAYS or tokens.keys[end] in ("today", "tomorrow", "tonight", "ZONE", "PLACE", "utc", "local")


def is_odd_time(tokens: Tokens, i: int) -> bool:
    """Whether "16.03" is likelier a day and its month: the minutes are odd, or the writer's times have colons."""
    day, _, month = tokens.words[i].partition(".")
    if len(month) != 2 or not (0 < int(month) <= 12 and 0 < int(day) <= 31) or tokens.word(i - 1) == "at":
        return False
    near = range(max(i - _NEARBY, 0), min(i + _NEARBY, len(tokens.keys)))
    clocks = {tokens.words[j][-3] for j in near if tokens.keys[j] in ("#:#", "#.#") and tokens.words[j][-2:] in _ROUND}
    return int(month) % 5 > 0 or int(day) > 24 or clocks == {":"}


def ends_at_after(tokens: Tokens, start: int, end: int) -> bool:
    """Whether "after" closes "the week after", where it might have opened "after the launch"."""
    if tokens.word(end) in ("i", "we") and tokens.word(end + 1) in _OWN_STATE and tokens.word(end + 3) != "back":
        return tokens.word(end + 2) != "back"
    return tokens.word(end) not in ("the", "a", "my", "our", "your", "i", "we") and ends_freely(tokens, start, end)


def counts_nothing(tokens: Tokens, start: int, end: int) -> bool:
    """The weaker test for a number that other words already mark as a time: no plural or street follows."""
    after = tokens.word(end)
    if tokens.key(end - 1) == "#:#" or (tokens.key(end - 1) not in NUMERIC and tokens.key(end - 1) not in NUMBERS):
        return True
    if ends_freely(tokens, start, end):
        return True
    on_a_day = tokens.key(start) == "at" and tokens.key(start - 1) in (*WEEKDAYS, "today", "tomorrow")
    plural = after.endswith("s") and not (on_a_day and tokens.written(end).islower())
    return not (plural or after in UNITS or after in ("of", "-", "point") or _starts_name(tokens, end - 1))
