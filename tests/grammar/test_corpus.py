"""Phrases grouped under their meaning on Tuesday 2 March 2027 at 09:15 in New York. Each is one expression."""

import pytest

from sherlock.grammar import tree as t
from tests.support.phrases import resolved, shown, tree

CORPUS = {
    "03-03/03-04": "tomorrow|tommorow|tmrw|Wednesday|wensday|weds|this Wednesday|March 3|3rd of March|3/3|2027-03-03"
    "|the next business day|all day tomorrow|Wed, Mar. 3rd, 2027|March\n3|March\u00a03",
    "03-04/03-05": "the day after tomorrow|in two days|the 4th|3/4|Thursday the fourth|Thursday (March 4)",
    "03-09/03-10": "Tuesday|next Tuesday|a week today|Tuesday next week|next week Tuesday|Tue 9/3|this day week",
    "03-12/03-13": "next Friday|Friday next|a week on Friday|Friday week|Friday of next week|a week from Friday",
    "03-08/03-13": "next week|w/c 8 March|the week of March 10|March 8-12|8–12 March|8th to 12th March"
    "|Mon-Fri next week|the second week of March|any day next week|from Monday 8 March through Friday 12 March"
    "|one day next week",
    "03-08/03-09": "Monday (Labour Day)",
    "03-15/03-17": "early during the week beginning March 15|15/16 March|March 15/16",
    "03-10/03-13": "wed thru fri of next week|Wednesday-Friday next week|from Wednesday 10 up to and including Friday",
    "03-10 08:00/12:00, 03-11 08:00/12:00": "any morning wed thru thu of next week",
    "03-23 14:30": "march twenty third two thirty p m|23 March at half 2|March 23 at 2: 30 pm",
    "03-05 18:00/03-06": "Friday past 6pm|Friday post 6 pm|Friday 6pm Eastern or later",
    "04-06 16:30": "4-6 at 4:30",
    "03-15/03-20": "the week after next|in a fortnight|w/c 15/3|week commencing the 15th|next to next week"
    "|the week from 15 March|next week but one|calendar week 11|w.11|in S11|in v.11|the overnext week",
    "03-16/04-01": "the second fortnight of March|March, second half",
    "03-08/03-22": "weeks 10 to 11|weeks 10-11|week 10-11",
    "03-13 14:00": "1400 on the 13th|13/03 1400",
    "03-05 09:00/17:00": "Friday during office hours",
    "03-08/03-12": "M-Th|8.03-11.03",
    "03-04 14:00": "Thursday, day 4, at 14h|the day 4 at 14h|thurs 2 my time / 5 yours|Thursday 20:00 here in Stuttgart"
    "|Thursday 16h Brasília time|Thursday 3pm San Juan time|Friday 4am of Japan",
    "03-05/20:00": "Friday until 8 in the evening|Friday before 8 at night|3/5 ～20:00",
    "03-05/13:30": "Friday until lunch is over",
    "03-05 10:00/03-06": "Friday late morning or any time after",
    "03-16 09:00, 03-30 09:00": "Tuesdays at 9 in odd weeks until April",
    "03-15/03-18": "Mon 15 - Wed 17",
    "04-05/04-10, 04-12/04-17": "the weeks of April 5 and 12|the week of 5 April or the 12th",
    "04-01/04-21": "early to mid April",
    "04-05/04-10": "first week April",
    "03-16/03-17": "two weeks today|16.03|the whole of the 16th",
    "03-11 15:00": "Thursday 11, 15:00|the eleventh at three",
    "03-05 14:00": "Friday 14 hrs",
    "03-22/03-27": "the last full week of March|the week of the twenty second|wk of 3/22|Holy Week",
    "03-10/03-18": "10 to 17 March",
    "03-10 11:00": "Wednesday 10.03 at 11:00|10.03 at 11:00|10 March 11 Uhr|10 March 11 o clock",
    "03-02 09:15/03-10": "until Tuesday 9 included|till 9.03 inclusive|until Tuesday 9.03 at the latest",
    "03-02 09:15/03-06": "this week|through Friday|by Friday|until Friday inclusive|before the end of the week"
    "|until the end of the week|this same week|to Friday inclusive|until the end of Friday|by the Friday",
    "03-02 09:15/03-05": "until Friday|before Friday|till Fri|this side of Friday",
    "03-03/03-06": "later this week|the rest of the week|the next few days|Wednesday to Friday"
    "|from the Wednesday to the Friday",
    "03-03/03-05": "the next couple of days|the next day or two",
    "03-03/03-17": "the next couple of weeks|the next two weeks",
    "03-08/03-10": "early next week|the beginning of next week|the top of next week",
    "03-09/03-12": "mid next week|midweek next week",
    "03-11/03-13": "late next week|the end of next week",
    "03-06/03-08": "this weekend|the weekend",
    "04-01/04-11": "early April|the first days of April|the start of next month",
    "04-11/04-21": "mid-April",
    "03-21/04-01": "the end of March|end of month|late March",
    "03-30/04-03": "Mar 30 - Apr 2|30 March to 2 April",
    "03-26/03-27": "Good Friday|the last Friday of the month",
    "11-26/11-27": "the day after Thanksgiving|Black Friday",
    "03-29/04-03": "the week after Easter",
    "03-05 15:00": "Friday at 3|3pm Friday|Fri 3p|FRIDAY 3PM|Friday @ 3:00|Friday 15h|Friday 1500|Friday at 15.00"
    "|Friday at three o'clock|Friday 3ish|Friday around 3|2027-03-05T15:00|Friday afternoon at 3|Friday,\n3 p.m."
    "|Friday at noon Pacific|Friday 8pm London time|Friday 21:00 CET|Friday 8pm UTC|Friday 10pm GMT+2"
    "|Friday 3pm my time|Friday 3pm ET / 12pm PT|Friday 2pm America/Chicago|Saturday 1:30am IST|Friday 8pm (UK)",
    "03-05 15:30": "Friday at half three|Friday at half past 3|Friday 15h30|Friday at 1530|Friday at three thirty",
    "03-05 10:30": "Friday at half ten|Friday 10h30",
    "03-05 14:45": "Friday at quarter to three",
    "03-05 14:50": "Friday at ten to three",
    "03-02 20:00": "tonight at 8|8pm|8 this evening",
    "03-03 08:00": "8am|at 8|tomorrow morning at 8",
    "03-02 11:15": "in 2 hours|two hours from now",
    "03-05 10:00, 03-05 11:00": "Friday at 10/11|Friday 10/11am",
    "03-05 14:00/17:00": "Friday 2 to 5pm|Friday 2-5|Friday 2pm–5|between 2 and 5 on Friday|Friday afternoon after 2"
    "|Friday mid to late afternoon"
    "|Fri 3/5: 14:00-17:00|3/5 14:00～17:00|Friday 1400-1700|Friday after 2 but before 5",
    "03-05 10:00/14:00": "Friday 10 to 2|Friday from 10am until 2",
    "03-05 11:00/13:00": "Friday 11-1pm",
    "03-05 22:00/03-06 01:00": "Friday night, 10pm-1",
    "03-05 14:00/03-06": "Friday after 2|after 2 on Friday|Friday from 2|Friday 2pm onwards|2pm or later on Friday"
    "|Friday earliest 2|3/5 (Fri) 14:00～",
    "03-05/11:00": "Friday before 11|Friday until 11|Friday latest 11|Friday 11 latest|Friday, at the latest by 11",
    "03-05 08:00/12:00": "Friday morning|Fri AM|the morning of the 5th|Friday up to lunch|5 March (FN)",
    "03-05 12:00/17:00": "Friday afternoon|Fri PM|Friday arvo|Friday AN|Friday, second half|Friday only second half",
    "03-05 17:00/21:00": "Friday evening|Friday night|Friday after work",
    "03-05 08:00/10:00": "first thing Friday|early Friday morning",
    "03-05 10:00/12:00": "Friday late morning",
    "03-05 12:00/15:00": "Friday early afternoon",
    "03-05 14:00/16:00": "Friday mid-afternoon",
    "03-05 15:00/17:00": "Friday late afternoon|end of day Friday|Friday late|Friday, end of the working day",
    "03-05 11:30/13:30": "Friday lunchtime",
    "03-05 13:00/17:00": "Friday after lunch|Friday from lunch onwards",
    "03-05 16:00/03-06": "Friday starting at 4 or later|Friday 4pm or later Boston time|Friday 4 on"
    "|Friday from 4pm my time onward",
    "03-05 10:00/10:30": "Friday from ten to half past|Friday 10:00~10:30",
    "03-05 10:00": "Friday kl. 10.00|Friday kl 10|Friday h. 10.00|3/5 h 10.00|3-5 at 10.00|the 5th instant at 10"
    "|Friday, hour 10:00|Friday at like 10"
    "|Friday 11pm PH time|Friday 16h, hour of Paris|Friday 10am atl time|Friday 11pm KL time",
    "03-02 09:15/03-10 17:00": "until Wednesday night next week",
    "05-17/05-22": "between 17.05. and 21.05.",
    "03-18 14:00": "day 18 at 14h",
    "03-05 09:15": "Friday 9.15 hrs",
    "03-04 15:00": "day after at 3|Next tomorrow at 3",
    "04-12/04-17": "the week 12-16 April|the 2nd full week of april (12-16)|the work week starting April 12",
    "03-08/03-13, 03-15/03-20": "KW 10/11",
    "03-08 14:00/03-10 12:00": "Monday 2pm to Wednesday noon",
    "03-08 08:00/12:00, 03-09 08:00/12:00": "mornings early next week|March 8-9, 8am-noon",
}
LENGTHS = {
    15: "15 mins|a quarter of an hour|10-15 minutes|fifteen minute",
    30: "30 minutes|half an hour|30-min|1/2 hour|half hr|30m|half hours|.5 hr|30+ min",
    45: "forty-five minutes|three quarters of an hour|about 45 mins",
    60: "an hour|1h|one-hour|hour-long|an hour or so",
    90: "90 mins|1.5 hrs|1,5 hours|an hour and 30|1h30|an hour and a half|1½ hours|1 hour 30 minutes",
    120: "2 hours|a couple of hours|two clear hours",
}
TREES = {
    t.Every("week"): "one time per week|every 7 days|1x a wk|week in, week out",
    t.Every("month"): "once a mo|1x/month|once in the month",
    t.Every("week", 2): "every 2nd week|every alternate week|every 14 days"
    "|every fifteen days|one week on two|two-weekly|twice-monthly|every other|a 14-day rhythm",
    t.Every("week", 2, (2,)): "every alternate Wednesday|every second Wednesday|one Wednesday out of two",
    t.Every("week", 1, (0, 2, 4)): "MWF|M/W/F",
    t.Every("month", 1, (3,), 3): "every 3rd Thursday|the third Thursday each month|third Thursday monthly",
    t.Offset(t.Duration(2, "day"), -1, t.Point("then")): "two days before that|two days ahead of that",
    t.Nth(-1, t.Weekday(0), t.Bound("before", t.Point("then"))): "the preceding Monday|the Monday preceding",
    t.Nth(1, "day", t.Period("week", anchored=True), 2): "the first two days of it",
    t.Period("week", 1, anchored=True): "the week after|the week thereafter|the week that follows",
    t.Bound("from", t.Period("week", 1)): "beginning next week",
    t.Bound("after", t.Date(12)): "beyond the 12th",
    t.Period("week", anchored=True): "that same week",
    t.All((t.Period("day", anchored=True), t.Point("same time"))): "same weekday and time|the same day and hour",
    t.All((t.Offset(t.Duration(1, "week"), 1, t.Point("then")), t.Point("same time"))): "same slot one week out",
    t.All((t.Clock(15, settled=True), t.Zone("your"))): "3pm on your own clock|3pm ur time",
    t.Bound("from", t.Date(10, 3)): "w.e.f. 10th March|10 March on|as per 10 March",
    t.All((t.Weekday(3), t.Point("same time"))): "that time on Thursday|Thursday at that hour|Thursday, time as before",
    t.Nth(1, "workday", t.Bound("after", t.Point("then")), 3): "her first three days back|the first three days after"
    "|the three working days that follow",
}


def cases(corpus):
    return [(phrase, meaning) for meaning, phrases in corpus.items() for phrase in phrases.split("|")]


@pytest.mark.parametrize(("phrase", "meaning"), cases(CORPUS))
def test_phrase_has_its_meaning(phrase, meaning):
    result = resolved(phrase)
    assert (shown(result.windows), result.problems) == (meaning, ())


@pytest.mark.parametrize(("phrase", "minutes"), cases(LENGTHS))
def test_length_in_minutes(phrase, minutes):
    assert tree(phrase).minutes == minutes


@pytest.mark.parametrize(("phrase", "expected"), cases(TREES))
def test_phrase_has_its_tree(phrase, expected):
    assert tree(phrase) == expected
