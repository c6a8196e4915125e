"""A whole conversation through `sherlock serve`, with Exchange or Microsoft 365 as mailbox, transport and calendar."""

from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

from tests.connectors.examples import ANA, ASSISTANT, BEN, GUEST, ZONE, mail
from tests.support.loopback import eventually
from tests.support.organisation import StoredEvent
from tests.support.service import REQUEST, Deployment


def next_week(day, hour=0):
    today = datetime.now(ZoneInfo(ZONE)).date()
    return datetime.combine(today + timedelta(days=7 - today.weekday() + day), time(hour), ZoneInfo(ZONE))


def test_a_conversation_ends_in_one_booking_though_the_service_is_down_for_the_replies(microsoft, tmp_path):
    """Nobody is registered and no verifying server is named. Ben is a colleague, and Gil is from outside."""
    microsoft.people[BEN].events.append(StoredEvent(next_week(0), next_week(1, 12)))
    with Deployment(tmp_path, delegate_domains="example.com", authserv_id="", lease_seconds=5) as sherlock:
        sherlock.env |= microsoft.environment() | {"SHERLOCK_PUBLIC_URL": sherlock.url}
        sherlock.serve()
        eventually(lambda: microsoft.subscriptions, 120)
        microsoft.submit(mail(REQUEST, ANA, f"{BEN}, {GUEST}", Cc=ASSISTANT, **{"Message-ID": "<asked@example.com>"}))
        (offer,) = eventually(lambda: microsoft.mail_in(ASSISTANT, "sentitems"), 120)
        assert offer["In-Reply-To"] == "<asked@example.com>"
        assert GUEST in offer["To"], offer.get_body(["plain"]).get_content()

        sherlock.kill()
        thread = {"In-Reply-To": offer["Message-ID"], "References": f"<asked@example.com> {offer['Message-ID']}"}
        for guest in (BEN, GUEST):
            microsoft.submit(mail("Option 1 works for me.", guest, ANA, Cc=ASSISTANT, **thread))
        sherlock.serve()
        eventually(lambda: len(microsoft.mail_in(ASSISTANT, "sentitems")) == 2, 120)
        assert [meeting["status"] for meeting in sherlock.api("/v1/meetings")["items"]] == ["booked"]

    (event,) = microsoft.people[ANA].events
    assert next_week(1, 12) <= event.start < next_week(5)
    assert event.start.astimezone(ZoneInfo(ZONE)).weekday() != 2
    assert event.end - event.start == timedelta(minutes=30)
    assert sorted(microsoft.invitations) == [("request", BEN), ("request", GUEST)]
    parts = [part for sent in microsoft.mail_in(ASSISTANT, "sentitems") for part in sent.walk()]
    assert "text/calendar" not in [part.get_content_type() for part in parts]
