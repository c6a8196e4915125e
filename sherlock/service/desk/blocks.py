"""Moving or cancelling a block as one would a meeting: "they've moved it to 3 to 5", "the dentist has cancelled"."""

from dataclasses import replace

from sherlock.reading import naming
from sherlock.reading.acts import Acts
from sherlock.reading.again import read_again
from sherlock.scheduling import conversation
from sherlock.scheduling.desk import orders, policy, rules
from sherlock.scheduling.preferences import Block
from sherlock.service.desk import matching
from sherlock.service.desk.visit import Visit


def revision(visit: Visit) -> rules.Revision | None:
    """What the mail makes of the user's blocks, if it is an order about one."""
    taken = visit.taken
    if not taken.of("move", "cancel") or taken.of(*policy.CHANGES, "every") or not (block := _meant(visit)):
        return None
    if taken.chance("cancel") > taken.chance("move"):
        return rules.moved(visit.wishes, block, None)
    slot = replace(block.window, exact=True).in_zone(visit.wishes.zone_at(block.start, visit.home))
    beside = replace(conversation.opening(visit.service.assistant, ()), phase="booked", booked=slot)
    reading = read_again(visit.read.message, visit.read.reading, beside)
    return rules.moved(visit.wishes, block, () if reading.doubts else reading.available, reading.duration_minutes)


def _meant(visit: Visit) -> Block | None:
    """The block that the mail names, or else that of the letter which it answers. A meeting that fits comes first."""
    named, when, last = visit.read.reading.naming, visit.read.reading.previous, visit.last
    live, found = orders.in_hand(visit.meetings, Acts(), visit.now), list(visit.wishes.blocks)
    if named or when:
        if matching.best(visit, live, when).ids:
            return None
        words = " ".join([*named.people, named.topic])
        found = [block for block in found if not named or naming.fit(words, block.label) is naming.Fit.ALL]
        found = [block for block in found if not when or any(map(block.window.overlaps, when))]
    else:
        new = set(last.after.blocks) - set(last.before.blocks) if last and last.before and last.after else set()
        found = [
            b for b in found if b in new and not any(orders.slot_of(m, visit.now, [b.window]) for m in live.values())
        ]
    return found[0] if len(found) == 1 and (named or not visit.thread) else None
