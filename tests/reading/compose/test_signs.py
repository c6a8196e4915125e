"""Edges and clocks that the model gives, whatever the words around them. All is sent on Tuesday 2 March 2027."""

import pytest

from tests.support.marked import at, days, read, shown, state

NEW = state("organizer new")
OFFERED = state("guest offered", options=(at(9, 10), at(10, 14, 30), at(11, 16)), frame=days(8, 12))


@pytest.mark.parametrize(
    ("text", "offered"),
    [
        ("{a:Thursday}. Lunch clears out at {a>:2} and I do the line-up at {u>:4}.", "Thu 4 14:00-16:00"),
        ("{a:Thursday}. I'm off the roof {a>:by 3}.", "Thu 4 15:00-00:00"),
        ("{a:Thursday}. The interpreter is ours {a<:until noon}.", "Thu 4 00:00-12:00"),
        ("{a:Thursday}. My call time is {u>:5}.", "Thu 4 00:00-17:00"),
        ("{a:Thursday evening}. The library throws us out at {u>:8}.", "Thu 4 17:00-20:00"),
        ("{a:Next week}. The tiles come on {u<:the 10th}.", "Thu 11..Fri 12"),
        ("{a:Next week}. The trucks roll at {u>:dawn on Thursday}.", "Mon 8..Thu 11 08:00"),
        ("The crane is ours on {a>:the 9th}, and the road shuts on {u>:the 12th}.", "Tue 9..Thu 11"),
        ("The last day of term is {a<:the 5th}.", "Tue 2 09:15..Fri 5"),
        ("I'm in town {a:March 9 to 11}, arriving {a>:noon on the 9th}.", "Tue 9 12:00..Thu 11"),
        ("{a:Next week}. My pass is good till we sail at {a<:noon on Wednesday}.", "Mon 8..Wed 10 12:00"),
        ("Class lets out at {a>:3 on Thursday}.", "Thu 4 15:00-00:00"),
        ("The tour begins on {u>:the 9th} and the last gig is on {u<:the 11th}. {a:Next week}.", "Mon 8, Fri 12"),
        ("The bus goes {u>:Friday the 12th at 8}, which leaves {a:Wednesday}.", "Wed 10"),
        ("I see them on {u<:the 10th}, so {a:after that day, same week}.", "Thu 11..Fri 12"),
        ("{a@:Thursday at 2}. That's {z:Denver}, where I'll be.", "Thu 4 @16:00"),
        ("{a:Thursday}. Cruz is in {tz:Seattle} and surfaces around {a>@:10}.", "Thu 4 13:00..Fri 5 03:00"),
        ("Jia is in {tz:Paris}, and Al in {tz:Chicago} said {a@:Thursday at 2}.", "Thu 4 @15:00"),
    ],
)
def test_a_sign_says_what_the_words_leave_out(text, offered):
    assert shown(read(text, "request times", conversation=NEW).available) == offered


def test_an_edge_holds_on_every_day_and_not_only_on_that_of_a_refused_hour():
    times = read("{u:10am} is pure noise. The last child goes at {a>:4}.", "reject times", conversation=OFFERED)
    assert [window.start.day for window in times.available] == [8, 9, 10, 11, 12]


def test_a_weekday_follows_an_absence_that_ends_at_an_hour():
    times = read("Heads down for the release on {u<:Thursday night}. {a:Friday at 10}?", "times", conversation=OFFERED)
    assert shown(times.available) == "Fri 12 @10:00"
