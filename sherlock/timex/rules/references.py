"""Words that only point to the past, the present or the future."""

from sherlock.grammar.engine import Rule
from sherlock.timex import guards as when
from sherlock.timex.nodes import FUTURE, NOW, PAST, Awhile

RULES = (
    Rule("timex", "years ago", "<units> ago", lambda unit: PAST),
    Rule("timex", "the other day", "the other day|night|week", lambda: PAST),
    Rule("timex", "a while ago", "a long? while|time ago|back", lambda: PAST),
    Rule("timex", "one day", "one day", lambda: FUTURE, when.is_some_day),
    Rule("timex", "someday", "someday", lambda: FUTURE),
    Rule("timex", "a later date", "a later|future date", lambda: FUTURE),
    Rule("timex", "now", "right? now", lambda: NOW),
    Rule("timex", "currently", "currently|nowadays|presently", lambda: NOW),
    Rule("timex", "these days", "these days", lambda: NOW),
    Rule("timex", "the present", "the present|moment", lambda: NOW, when.after("at", "for", "to")),
    Rule("timex", "recently", "more|most? recently", lambda: PAST),
    Rule("timex", "the past", "the recent? past", lambda: PAST, when.is_noun),
    Rule("timex", "the time", "the|that time", lambda: PAST, when.at_the_time),
    Rule("timex", "the future", "the near|foreseeable|distant? future", lambda: FUTURE),
    Rule("timex", "the near term", "the near|short term", lambda: FUTURE, when.is_noun),
    Rule("timex", "rn", "rn|atm", lambda: NOW, when.is_chat_for_now),
    Rule("timex", "at present", "present", lambda: NOW, when.after("at")),
    Rule("timex", "lately", "lately", lambda: PAST),
    Rule("timex", "ages ago", "ages|long|moments ago", lambda: PAST),
    Rule("timex", "some time ago", "some time ago", lambda: PAST),
    Rule("timex", "a while", "a long|little? while", Awhile, when.after("for", "in", "been", "quite", "after")),
    Rule("timex", "some time", "some time", Awhile, when.after("for", "quite")),
    Rule("timex", "ages", "ages", Awhile, when.is_long_time),
    Rule("timex", "a moment ago", "a moment ago", lambda: PAST),
    Rule("timex", "in those days", "those days", lambda: PAST, when.after("in")),
)
