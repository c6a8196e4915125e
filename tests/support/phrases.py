"""Reads phrases at one fixed instant: Tuesday 2 March 2027, 09:15 in New York."""

from datetime import datetime

from sherlock.grammar import extract
from sherlock.grammar.resolve import Context, resolve

SENT = datetime(2027, 3, 2, 9, 15)


def context(**changes):
    return Context(**{"sent": SENT, "timezone": "America/New_York"} | changes)


def tree(phrase, locale=None):
    (expression,) = extract(phrase, locale)
    return expression.tree


def resolved(phrase, **changes):
    return resolve(tree(phrase, changes.get("locale")), context(**changes))


def shown(windows):
    """'03-04 14:00' for an exact start, '03-04 14:00/17:00' for hours, '03-08/03-13' for whole days."""

    def stamp(moment):
        return f"{moment:%m-%d %H:%M}".removesuffix(" 00:00")

    def one(window):
        if window.exact:
            return stamp(window.start)
        same_day = window.start.date() == window.end.date()
        return f"{stamp(window.start)}/" + (f"{window.end:%H:%M}" if same_day else stamp(window.end))

    return ", ".join(map(one, windows))
