"""Texts written on Wednesday 7 May 2014. Each tag is shown as [words=value] or [words=value/mod]."""

import re
from datetime import datetime

import pytest

from sherlock.timex import normalise_spans, tag
from sherlock.timex.scoring import score

CREATED = datetime(2014, 5, 7)
TEXTS = [
    "The council voted [Friday=2014-05-02].",
    "The council will vote [Friday=2014-05-09].",
    "It opened in [November=2013-11] and will close in [January=2015-01].",
    "He arrived on [March 3, 2009=2009-03-03] and left [the next day=2009-03-04].",
    "She moved in [1998=1998]. [Two years later=2000] she came back.",
    "It began at [7:30 p.m.=2005-01-03T19:30] on [Jan. 3, 2005=2005-01-03].",
    "Sales rose in [the first quarter=2014-Q1], from a loss [a year earlier=2013-Q1].",
    "It ran from [2008=2008] to [2012=2012], and peaked in [the late 1990s=199/END].",
    "They waited [more than two decades=P20Y/MORE_THAN], then [several weeks=PXW].",
    "[Recently=PAST_REF] it shut, but [now=PRESENT_REF] it plans for [the future=FUTURE_REF].",
    "It meets [every Friday=XXXX-WXX-5] and reports [three times a year=P1Y].",
    "It snowed [last week=2014-W18] and [three months ago=2014-02].",
    "The [third-quarter=2013-Q3] loss was $5 a year for a 12-year-old firm, The Sunday Times said.",
    "Three quarters of voters decided at the last minute.",
    "omg cant wait for [friday=2014-05-09]!!! party at [9pm=2014-05-09T21:00]",
    "slept like [3 hrs=PT3H] [last nite=2014-05-06TNI]",
    "see u [tmrw morning=2014-05-08TMO] or [2nite=2014-05-07TNI]",
    "[Summer 2014=2014-SU] is gonna be epic",
    "[2 more weeks=P2W] until [xmas=2014-12-25] lol",
    "[2mrw=2014-05-08] or [nextweek=2014-W20], not [tonightttt=2014-05-07TNI], im busy [rn=PRESENT_REF]",
    "It takes [15=PT15M] to [20 minutes=PT20M], as it did in [2010=2010]-[11=2011].",
    "She ran it for [a mere six weeks=P6W] in [her final years=PXY], during [the war years=PXY].",
    "They gave her [30 days=P30D] and showed the firm [two years=P2Y] of losses.",
    "It closed in [June 2009=2009-06] and reopened [the following March=2010-03].",
    "The [night=2014-05-07TNI] shift ended at [2 in the morning=2014-05-07T02:00].",
    'Theresa May spoke on "60 Minutes" of the fall of Rome to 2000 pupils aged 5 to 11 years.',
    "@friday good morning! [one day=FUTURE_REF] I will be famous",
]


@pytest.mark.parametrize("marked", TEXTS)
def test_tags(marked):
    text = shown = re.sub(r"\[(.*?)=.*?]", r"\1", marked)
    for found in reversed(tag(text, CREATED)):
        value = "/".join(filter(None, (found.value, found.mod)))
        shown = f"{shown[: found.start]}[{found.text}={value}]{shown[found.end :]}"
    assert shown == marked


def test_given_spans_keep_their_extent():
    text = "It fell on Monday, and at harvest time."
    found = normalise_spans(text, CREATED, [(26, 38), (8, 17)])
    assert [(one.text, one.value) for one in found] == [("on Monday", "2014-05-05"), ("harvest time", "XXXX-XX-XX")]


def test_scoring_pairs_tags_one_to_one():
    def tags(*rows):
        return [{"start": start, "end": end, "type": "DATE", "value": value} for start, end, value in rows]

    gold = tags((0, 10, "2014"), (20, 25, "2015"), (40, 45, "2016"))
    found = tags((0, 4, "2014"), (5, 10, "2014"), (20, 25, "1999"))
    figures = score([(gold, found)])
    assert (figures["strict"], figures["relaxed"], figures["value"]) == (0.333, 0.667, 0.333)
