from datetime import UTC, datetime
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import TypeAdapter

from sherlock.errors import InputError
from sherlock.mail import limits
from sherlock.mail.headers import Address, read_headers
from sherlock.mail.mime import Mail, read_mail
from sherlock.mail.rsvp import Rsvp
from sherlock.mail.text import isolate
from tests.support.mime import multipart, raw_mail

SAMPLES = Path(__file__).parents[3] / "shared/data/mail-formats"


def answer(method="REPLY", attendee="Ada@Example.com", extra=""):
    event = f"UID:u1\nSEQUENCE:2\n{extra}ATTENDEE;PARTSTAT=DECLINED:MAILTO:{attendee}"
    return f"BEGIN:VCALENDAR\nMETHOD:{method}\nBEGIN:VEVENT\n{event}\nEND:VEVENT\nEND:VCALENDAR"


def nested(depth):
    levels = "".join(f"--b{n}\nContent-Type: multipart/mixed; boundary=b{n + 1}\n\n" for n in range(depth - 1))
    return raw_mail(f"{levels}--b{depth - 1}\n\nHello", "multipart/mixed; boundary=b0")


def test_headers_are_decoded_and_normalised():
    headers = read_headers(
        raw_mail(
            From="=?iso-8859-1?Q?Byrne=2C_Ad=E1?= <Ada+Work@Example.COM>",
            To='"Lind, Bo" <bo@example.org>;\r\n Zoë <zoe@example.org>, BO@example.org,',
            Cc="undisclosed-recipients:;",
            Subject="Re: =?utf-8?B?Y2Fmw6k=?=\r\n =?utf-8?Q?_plans?= today",
            In_Reply_To="<b@x> (Bo's mail)",
            References="<a@x>\r\n\t<b@x>",
        )
    )
    assert headers.sender == Address("ada+work@example.com", "Byrne, Adá")
    assert headers.sender.canonical == "ada@example.com"
    assert [person.email for person in headers.to] == ["bo@example.org", "zoe@example.org"]
    assert (headers.to[1].name, headers.cc, headers.subject) == ("Zoë", (), "Re: café plans today")
    assert (headers.in_reply_to, headers.references) == ("<b@x>", ("<a@x>", "<b@x>"))
    assert headers.date == datetime(2027, 3, 2, 14, 15, tzinfo=UTC)


def test_a_body_with_no_blank_line_above_it_is_not_lost():
    assert read_mail(b"From: ada@example.com\nCan we meet?\n\nAda").text == "Can we meet?\n\nAda"


def test_two_senders_are_none():
    assert read_headers(raw_mail(From="a@example.com, b@example.com")).sender is None


@pytest.mark.parametrize(
    ("headers", "kind"),
    [
        ({}, None),
        ({"Auto_Submitted": "no"}, None),
        ({"Auto_Submitted": "auto-replied; owner=x"}, "auto-reply"),
        ({"Subject": "Automatic reply: Plans"}, "auto-reply"),
        ({"From": "MAILER-DAEMON@example.com"}, "bounce"),
        ({"content_type": "multipart/report; boundary=x"}, "bounce"),
        ({"Return_Path": "<>"}, "bounce"),
        ({"List_Id": "<news.example.com>"}, "list"),
        ({"Precedence": "Bulk"}, "list"),
    ],
)
def test_automatic_mail_is_named(headers, kind):
    assert read_headers(raw_mail(**headers)).automatic == kind


def test_an_answer_to_an_invitation_is_read():
    mail = read_mail(multipart("alternative", ("text/plain", "Sorry"), ("text/calendar; method=REPLY", answer())))
    assert (mail.text, mail.rsvp) == ("Sorry", Rsvp("u1", 2, "ada@example.com", "declined"))


def test_a_counter_proposal_has_its_times():
    times = "DTSTART;TZID=Europe/Paris:20270309T100000\nDURATION:PT1H\n"
    mail = read_mail(raw_mail(answer("COUNTER", extra=times), "text/calendar"))
    assert mail.rsvp.proposed == (datetime(2027, 3, 9, 9, tzinfo=UTC), datetime(2027, 3, 9, 10, tzinfo=UTC))
    assert TypeAdapter(Mail).validate_json(TypeAdapter(Mail).dump_json(mail)) == mail


@pytest.mark.parametrize("calendar", [answer(attendee="bo@example.org"), answer("REQUEST")])
def test_only_the_senders_own_answer_counts(calendar):
    assert read_mail(raw_mail(calendar, "text/calendar")).rsvp is None


def test_garbled_text_is_refused_but_a_few_stray_bytes_are_not():
    with pytest.raises(InputError, match="garbled"):
        read_mail(b"From: a@example.com\nContent-Transfer-Encoding: base64\n\n" + b"Could we meet on Friday? " * 8)
    assert "Friday" in read_mail(b"From: a@example.com\n\nCaf\xe9 on Friday?").text


def test_a_mail_without_a_date_needs_one_given():
    mail = read_mail(raw_mail(Date="soon"))
    assert mail.message("UTC", sent=datetime(2027, 1, 1)).sent == datetime(2027, 1, 1)
    with pytest.raises(InputError, match="Date"):
        mail.message("UTC")


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: raw_mail().replace(b"\n", b""), "carriage returns"),
        (lambda: b"just some words", "not an email"),
        (lambda: raw_mail(b"x" * limits.MAX_MAIL_BYTES), "bytes, which"),
        (lambda: raw_mail(Subject="x" * limits.MAX_HEADER_BYTES), "bytes of header"),
        (lambda: raw_mail("x" * (limits.MAX_TEXT_CHARACTERS + 1)), "characters of text"),
        (lambda: raw_mail("<b>" * (limits.MAX_HTML_TAGS + 1), "text/html"), "HTML tags"),
        (lambda: raw_mail("<ul><li>" * limits.MAX_HTML_DEPTH, "text/html"), "HTML nesting"),
        (lambda: raw_mail("x", 'text/plain; a="' + ";" * 100_000), "parameters"),
        (lambda: nested(limits.MAX_MIME_DEPTH + 1), "MIME nesting"),
        (lambda: multipart("mixed", *[("image/png", "")] * (limits.MAX_MIME_PARTS + 1)), "MIME parts"),
        (lambda: raw_mail("Hello", "multipart/mixed; boundary=absent"), "boundary"),
        (lambda: multipart("encrypted", ("application/pgp-encrypted", "")), "encrypted"),
        (lambda: raw_mail(To="(" * 5000), "comments"),
        (lambda: raw_mail("METHOD:REPLY\nnonsense", "text/calendar"), "iCalendar"),
    ],
)
def test_a_refusal_names_its_cause(make, cause):
    with pytest.raises(InputError, match=cause):
        read_mail(make())


@pytest.mark.parametrize("parameters", ["name*0*=a; name*=b", "name*=idna''xn--", "name*=\0''a"])
def test_a_malformed_file_name_does_not_stop_the_reading(parameters):
    assert read_mail(multipart("mixed", ("text/plain", "Hello"), (f"text/plain; {parameters}", "x"))).text == "Hello"


def test_mail_just_inside_the_limits_is_read():
    assert read_mail(nested(limits.MAX_MIME_DEPTH)).text == "Hello"
    assert read_mail(multipart("mixed", ("text/plain", "Hello"), ("image/png", "A" * 40_000_000))).text == "Hello"
    assert read_mail(raw_mail("<div>" * 2000 + "Hello", "text/html")).text == "Hello"


@pytest.mark.skipif(not SAMPLES.exists(), reason="needs other libraries' sample mail")
def test_every_sample_is_read():
    mails = [read_mail(path.read_bytes()) for path in SAMPLES.rglob("*.eml")]
    assert sum(bool(mail.text) for mail in mails) > 0.8 * len(mails)


SEEDS = [
    raw_mail(
        "Yes\n\nOn 3/1/27 4:30 PM, Bo <bo@example.org> wrote:\n> Friday?\n\nNo\n-- \nAda", "text/plain; format=flowed"
    ),
    multipart(
        "alternative", ("text/html", "<ol><li>a<table><tr><td>b<blockquote>c"), ("text/calendar", answer("COUNTER"))
    ),
    multipart("mixed", ("message/rfc822", "From: =?utf-8?b?Qm8=?= <b@x>\nDate: 1 Mar 2027 10:00 +0100\n\nHi")),
]
PIECES = [
    b"\r\n",
    b"\r\n\r\n",
    b"--edge",
    b">",
    b"=?",
    b"?=",
    b'"',
    b";",
    b"*=",
    b"*0*=",
    b"\x00",
    b"\xff",
    b"99999",
    b"'",
]


@settings(max_examples=400)
@given(st.sampled_from(SEEDS), st.lists(st.tuples(st.floats(0, 1), st.integers(0, 8), st.sampled_from(PIECES))))
def test_damaged_mail_is_read_or_refused(raw, edits):
    for place, length, piece in edits:
        at = int(place * len(raw))
        raw = raw[:at] + piece + raw[at + length :]
    try:
        message = read_mail(raw).message("UTC", sent=datetime(2027, 3, 2))
    except InputError as error:
        assert str(error).endswith(".")
    else:
        assert len(isolate(message).text.encode().decode()) == len(message.text)


@pytest.mark.parametrize(
    ("plain", "html", "read"),
    [
        ("This message needs an HTML-capable mail client.", "<p>Monday at 3?</p>", "Monday at 3?"),
        ("To view this email, open https://example.com/m/1", "<p>Monday at 3?</p>", "Monday at 3?"),
        ("https://example.com/m/1", "<p>Monday at 3?</p>", "Monday at 3?"),
        (".", "<p>Monday at 3?</p>", "Monday at 3?"),
        ("Monday at...", "<p>Monday at 3?</p>", "Monday at 3?"),
        ("Tuesday, about the HTML?", "<p></p>", "Tuesday, about the HTML?"),
        ("2", "<p>Monday at 3?</p>", "2"),
    ],
)
def test_a_plain_part_that_is_a_stub_gives_way_to_the_html(plain, html, read):
    assert read_mail(multipart("alternative", ("text/plain", plain), ("text/html", html))).text == read
