"""The zone that a guest says they are in."""

from datetime import timedelta
from zoneinfo import ZoneInfo

from sherlock.reading.acts import Act, Acts
from sherlock.scheduling.meeting import Meeting, Person

_TRIP = timedelta(days=2)
_DAWN = 5


def note_zone(meeting: Meeting, guest: Person, acts: Acts) -> bool:
    """Take a guest's own zone, and say whether they must be asked again in it."""
    before = meeting.zone(guest)
    own = (act for act in acts.of("zone") if not (act.person or _is_a_trip(act, acts)))
    guest.timezone = next((act.value for act in own), guest.timezone)
    moved = guest.asked and meeting.negotiating and meeting.zone(guest) != before and not acts.of("tentative")
    guest.spoke = guest.spoke or moved
    return moved


def _is_a_trip(zone: Act, acts: Acts) -> bool:
    """Whether they will have left: it is named with days that they are away, or they take a time in its small hours."""
    taken = [w.start.astimezone(ZoneInfo(zone.value)) for act in acts.of("accept") for w in act.available if w.exact]
    asleep = bool(taken) and all(start.hour < _DAWN for start in taken)
    return asleep or any(window.end - window.start >= _TRIP and not window.open for window in zone.unavailable)
