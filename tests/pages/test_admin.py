import pytest
from sqlalchemy import text

from sherlock.storage import users
from tests.support.pages import MARKUP, REQUEST


@pytest.fixture
def held(office, bob):
    """Jobs 1 to 3 are from a sender who is not registered, and job 4 from one who is not verified."""
    eve = office.guest("eve@example.net")
    for subject in ("Budget", "Lunch", "100% done"):
        eve.sends(REQUEST, to=[bob], subject=subject)
    bob.sends(REQUEST, to=[eve], subject="Forged", dmarc="fail")
    return eve


def stored(office, email):
    with office.service.read() as db:
        return users.get(db, office.service.vault, email)


@pytest.mark.parametrize(
    ("query", "subjects"),
    [
        ("", ["Forged", "100% done", "Lunch", "Budget"]),
        ("cause=unverified", ["Forged"]),
        ("search=LUN&state=held&stage=decide", ["Lunch"]),
        ("search=%25", ["100% done"]),
        ("state=failed", []),
        ("search=%00&after=x&cause=%ff", []),
    ],
)
def test_the_queue_is_filtered_and_searched(admin, held, query, subjects):
    assert (admin.open(f"/admin/queue?{query}").texts(".title"), admin.status) == (subjects, 200)


def test_pages_follow_each_other_and_keep_the_filter(admin, held, monkeypatch):
    monkeypatch.setattr("webhook.admin.queue.PAGE", 2)
    assert admin.open("/admin/queue?cause=unregistered").texts(".title") == ["100% done", "Lunch"]
    assert admin.open(admin.link("[rel=next]")).texts(".title") == ["Budget"]
    assert (admin.texts("[rel=next]"), admin.open(f"/admin/queue?after={2**64}").status) == ([], 400)


def test_held_mail_goes_through_once_its_sender_is_registered(office, admin, held):
    assert "not a registered user" in admin.open("/admin/queue/1").texts(".timeline")[0]
    admin.open(admin.link(".actions a")).press("Save", timezone=held.zone)
    admin.open("/admin/queue").press("Retry selected", id=["1", "2"])
    assert admin.texts("[role=status]") == ["Retrying 2 jobs."]
    office.settle()
    assert (office.meetings, [entry.id for entry in office.queue]) == (2, [4, 3])
    assert admin.open("/admin/audit").texts("tbody td:nth-child(n+2)")[:9] == [
        *("root", "Retry", "job 2", "root", "Retry", "job 1"),
        *("root", "Add user", held.email),
    ]


def test_discarding_all_spares_other_causes_and_mail_that_came_since(office, admin, held, bob):
    admin.open("/admin/queue?cause=unregistered")
    held.sends(REQUEST, to=[bob], subject="Unseen")
    assert admin.press("Discard all matching").texts(".title") == ["Unseen"]
    assert [entry.subject for entry in office.queue] == ["Unseen", "Forged"]


def test_a_rows_button_acts_on_that_row_alone(office, admin, held):
    admin.open("/admin/queue").press("Retry job 2", id=["1"])
    assert [entry.id for entry in office.queue] == [4, 3, 1]
    assert admin.press("Discard selected").texts("[role=alert]") == ["Select at least one job."]


def test_the_overview_counts_what_needs_a_person(admin, held):
    assert admin.open("/admin").texts(".figures b")[::3] == ["0", "4"]
    assert len(admin.open(admin.link(".counts a")).texts(".title")) == 4


def test_a_meeting_shows_its_people_constraints_and_timeline(admin, ann, bob):
    ann.sends(REQUEST, to=[bob], subject="Budget")
    bob.replies("2")
    assert admin.open("/admin/meetings?status=proposed").texts(".title") == []
    admin.open(admin.open("/admin/meetings?status=booked&organizer=Ann@acme.example").link(".title"))
    assert admin.texts("h1") == ["Budget Booked"]
    assert admin.texts(".list b") == [ann.email, bob.email]
    assert admin.texts(".week td.unavailable") == ["Ruled out"]
    assert "asked for the meeting" in admin.texts(".timeline li")[0]
    assert admin.open("/admin/meetings/none").status == 404


def test_a_user_is_edited_and_their_calendars_password_never_comes_back(office, admin, ann):
    url = "https://ann:hunter2@dav.example.com/private/"
    admin.open(admin.open("/admin/users").link(".title"))
    admin.press("Save", timezone="Asia/Tokyo", work_start="10:00", work_days=["0", "5"], calendar_url=url)
    assert admin.texts("tbody td")[1:] == ["Asia/Tokyo", "10:00–17:00 Mon Sat", "CalDAV at dav.example.com"]
    assert "hunter2" not in admin.open(admin.link(".title")).response.text
    admin.press("Save", aliases="lee@acme.example, al@acme.example")
    user = stored(office, "lee@acme.example")
    assert (user.email, user.calendar, user.preferences["work_days"]) == (ann.email, url, [0, 5])


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"timezone": "Mars/Olympus"}, "Unknown time zone"),
        ({"work_start": "18:00"}, "must end after they start"),
        ({"work_days": []}, "Bad work days"),
        ({"calendar_url": "ftp://example.com"}, "A calendar is"),
        ({"email": "ANN@acme.example"}, "already registered"),
        ({"email": "nobody"}, "not an email address"),
    ],
)
def test_a_bad_profile_is_refused_and_the_form_keeps_what_was_typed(office, admin, ann, change, complaint):
    admin.open("/admin/users/new").press("Save", **{"email": "cat@acme.example", "name": "Cat"} | change)
    assert complaint in admin.texts("[role=alert]")[0]
    assert (admin.status, admin.values("name"), stored(office, "cat@acme.example")) == (400, ["Cat"], None)


def test_a_users_token_and_feed_work_until_they_are_removed(admin, ann):
    page = f"/admin/users/edit?email={ann.email}"
    [token] = admin.open(page).press("Issue an add-in token").texts(".secret")
    [feed] = admin.press("Show the calendar feed").texts(".secret")

    def answers():
        asked = admin.client.get("/addin/me", headers={"Authorization": f"Bearer {token}"}), admin.client.get(feed)
        return [response.status_code for response in asked]

    assert (answers(), token in admin.open(page).response.text) == ([200, 200], False)
    admin.press("Remove")
    assert answers() == [401, 404]


def test_mail_is_only_ever_text(office, admin, ann, bob):
    ann.sends(f"{MARKUP} {REQUEST}", to=[bob], subject=MARKUP, review=MARKUP)
    ann.sends(REQUEST, to=[bob], subject=MARKUP)
    meeting = f"/meetings/{office.meeting_ids[0]}"
    for path in ("", "/queue", f"/queue?search={MARKUP}", "/queue/1", "/review", "/review/1", "/meetings", meeting):
        admin.open(f"/admin{path}")
        assert (MARKUP in admin.page.css_first("main").text(), admin.texts("main script, main img")) == (True, []), path


def test_a_database_outage_gets_a_page_that_says_so(office, admin):
    with office.service.write() as db:
        db.execute(text("ALTER TABLE audit RENAME TO elsewhere"))
    assert (admin.open("/admin/audit").status, admin.texts("h1")) == (503, ["Unavailable"])
