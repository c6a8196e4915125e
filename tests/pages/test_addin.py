import subprocess
import sys
from pathlib import Path

import jwt
import pytest
from lxml import etree
from selectolax.lexbor import LexborHTMLParser

import sherlock
from sherlock.errors import InputError
from tests.support.office import Office
from tests.support.pages import MARKUP, days
from webhook.addin.parse import MAX_MESSAGE_BYTES
from webhook.app import create_app

SCHEMA = Path(__file__).parents[3] / "shared/protocols/addin-schema/OfficeAppManifestV1_1.xsd"
OFFER = "Could we talk {a:Thursday afternoon}?"
SENT = {"sent": "2027-03-02T09:15", "timezone": "America/New_York"}


@pytest.fixture
def call(app):
    def call(token, path, body=None, **headers):
        headers["Authorization"] = f"Bearer {token}"
        return app.test_client().open(path, method="GET" if body is None else "POST", json=body, headers=headers)

    return call


@pytest.fixture
def api_token(office):
    return office.service.vault.current("api_token")


@pytest.fixture
def asked(known, bob):
    message = {"id": "<offer@example.org>", "subject": "Re: Budget", "text": known(OFFER), "sent": "2027-03-02T14:00Z"}
    return {"message": message, "guests": [{"email": bob.email, "name": "Bob Ray"}]}


@pytest.fixture
def hosted(tmp_path):
    with Office(tmp_path, public_url="https://sherlock.example.com", name="Q & <A>") as office:
        yield create_app(office.service).test_client()


def test_the_manifest_names_only_files_that_are_served_and_may_be_cached(hosted):
    urls = set(etree.fromstring(hosted.get("/addin/manifest.xml").data).xpath("//@DefaultValue[contains(., '://')]"))
    assert len(urls) == 6
    for url in urls:
        with hosted.get(url) as response:
            assert (url.startswith("https://sherlock.example.com/"), response.status_code) == (True, 200)
            assert response.mimetype == "text/html" or response.cache_control.max_age


@pytest.mark.skipif(not SCHEMA.exists(), reason="needs Microsoft's manifest schema")
def test_the_manifest_is_valid(hosted):
    manifest = etree.fromstring(hosted.get("/addin/manifest.xml").data)
    etree.XMLSchema(etree.parse(SCHEMA)).assertValid(manifest)
    assert manifest.find("{*}DisplayName").get("DefaultValue") == "Q & <A>"


def test_only_outlook_may_frame_the_pane(office, monkeypatch):
    monkeypatch.setenv("SHERLOCK_EWS_URL", "https://mail.acme.example/EWS/Exchange.asmx")
    monkeypatch.setenv("SHERLOCK_ADDIN_HOSTS", "https://owa.acme.example")
    policy = create_app(office.service).test_client().get("/addin/pane").headers["Content-Security-Policy"]
    assert policy.endswith("https://*.cloud.microsoft https://mail.acme.example https://owa.acme.example")


@pytest.mark.parametrize(("name", "value"), [("CLIENT_ID", "0" * 32), ("TENANT_ID", "common"), ("HOSTS", "*; x")])
def test_a_bad_setting_is_named_at_the_start(office, monkeypatch, name, value):
    monkeypatch.setenv(f"SHERLOCK_ADDIN_{name}", value)
    with pytest.raises(InputError, match=f"SHERLOCK_ADDIN_{name}"):
        create_app(office.service)


def test_parse_gives_the_librarys_reading(call, api_token):
    text = "Sherlock, find us 30 minutes next week, any day except Wednesday. 🙂 I saw May today."
    answer = call(api_token, "/v1/parse", {"id": "m1", "text": text, "label": "ignored", **SENT}).json
    assert answer == sherlock.parse(text, **SENT).to_json() | {"id": "m1"}
    assert "next week" in [entity["text"] for entity in answer["entities"]]


def test_the_web_process_starts_without_the_model():
    code = "import sys, webhook.app; sys.exit('onnxruntime' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], timeout=120).returncode == 0


@pytest.mark.parametrize(
    ("body", "status", "complaint"),
    [
        ({"text": "Hi", "sent": "2027-03-02"}, 400, "timezone"),
        ({"text": "Hi", **SENT, "timezone": "Mars/Olympus"}, 400, "Unknown time zone"),
        ({"text": "Hi", **SENT, "sent": "today"}, 400, "not an ISO date"),
        ({"text": 5, **SENT}, 422, "text"),
        ([], 422, "Validation error"),
        ({"text": " " * MAX_MESSAGE_BYTES, **SENT}, 413, "Large"),
    ],
)
def test_parse_names_what_is_wrong(call, api_token, body, status, complaint):
    response = call(api_token, "/v1/parse", body)
    assert (response.status_code, complaint in response.text) == (status, True)


def test_a_user_may_leave_the_zone_to_the_authors_profile_or_their_own(office, call, token, asked):
    office.user("raj@acme.example", "Europe/London")
    for author, offset in (("raj@acme.example", "+00:00"), ("bob@example.org", "-05:00")):
        [window] = call(token, "/v1/parse", asked["message"] | {"author": author}).json["available"]
        assert window["start"] == f"2027-03-04T12:00:00{offset}"


def test_the_html_form_escapes_the_mail_and_leaves_out_its_quotes(call, token, known):
    text = known(f"{MARKUP} {OFFER}\n\nOn Mon, Mar 1, 2027 at 9:00 AM Ann <ann@acme.example> wrote:\n> Hello")
    page = LexborHTMLParser(call(token, "/v1/parse", {"text": text, **SENT}, Accept="text/html").text)
    assert (page.css_first(".letter").text(), page.css("script, img")) == (text.partition("\n")[0], [])


def test_book_this_books_a_free_slot_once(office, call, token, asked, ann, bob):
    ann.busy("2027-03-04 12:00", "2027-03-04 16:00")
    slots = call(token, "/addin/slots", asked).json["slots"]
    assert slots and all("03-04T16:00" <= start < end <= "03-04T17:00" for start, end in days(slots))
    refused = call(token, "/addin/meetings", asked | {"start": "2027-03-04T13:00:00-05:00"})
    assert (refused.status_code, "can't be booked" in refused.json["message"], office.meetings) == (400, True, 0)
    for _ in range(2):
        call(token, "/addin/meetings", asked | {"start": slots[0]["start"]})
        office.settle()
    assert (office.meetings, office.booking.start.astimezone(ann.at("2027-03-04").tzinfo).hour) == (1, 16)
    assert bob.last.method == "REQUEST"
    assert call(token, "/addin/slots", asked).json["meeting"]["standing"] == "Booked"


@pytest.mark.parametrize("start", ["0001-01-01T00:00Z", "9999-12-31T23:59Z", "2027-03-01T10:00-05:00"])
def test_a_time_that_is_past_or_absurd_is_refused(office, call, token, asked, start):
    assert (call(token, "/addin/meetings", asked | {"start": start}).status_code, office.meetings) == (400, 0)


def test_a_user_sees_only_their_own_meetings(tenant, office, call, token, asked, bob):
    office.user("raj@acme.example")
    call(token, "/addin/meetings", asked)
    office.settle()
    assert [option.day for option in bob.last.options] == [4] * len(bob.last.options)
    [mine] = call(token, "/addin/me").json["meetings"]
    assert (mine["title"], mine["standing"]) == ("Budget", "Waiting for answers")
    other = tenant.token("raj@acme.example")
    assert (call(other, "/addin/me").json["meetings"], call(other, "/addin/slots", asked).json["meeting"]) == ([], None)


def test_each_kind_of_token_opens_only_its_own_routes(tenant, call, token, api_token, asked, ann):
    for path, body in (("/addin/me", None), ("/addin/slots", asked), ("/addin/meetings", asked)):
        assert {call(wrong, path, body).status_code for wrong in ("", "é", "a.b.c", api_token)} == {401}
    for own in (token, tenant.token(ann.email)):
        assert {call(own, path).status_code for path in ("/v1/meetings", "/v1/queue", "/metrics")} == {401}


def test_access_tokens_of_both_versions_sign_in_and_the_keys_are_fetched_once(tenant, call, ann):
    first = {"iss": f"https://sts.windows.net/{tenant.id}/", "aud": f"api://{tenant.client}", "upn": "Ann@acme.example"}
    for token in (tenant.token(ann.email), tenant.token(None, **first)):
        assert call(token, "/addin/me").json["email"] == ann.email
    assert tenant.fetches == 1


@pytest.mark.parametrize(
    "fault",
    [
        {"signer": "someone else"},
        {"aud": "https://graph.microsoft.com"},
        {"iss": "https://sts.windows.net/another-tenant/"},
        {"exp": 1},
        {"exp": None},
        {"scp": None},  # An ID token, or an application's.
        {"scp": "not_access_as_user"},
        {"idp": "live.com"},  # A guest of the tenant.
        {"preferred_username": None, "email": "ann@acme.example"},
    ],
    ids=str,
)
def test_any_other_token_is_refused(tenant, call, ann, fault):
    assert call(tenant.token(ann.email, **fault), "/addin/me").status_code == 401


def test_an_unsigned_token_is_refused(tenant, call, ann):
    claims = jwt.decode(tenant.token(ann.email), options={"verify_signature": False})
    assert call(jwt.encode(claims, None, "none", {"kid": "current"}), "/addin/me").status_code == 401


def test_a_member_of_the_tenant_must_be_registered_or_in_a_delegating_domain(tenant, call, monkeypatch):
    refused = call(tenant.token("new@acme.example"), "/addin/me")
    assert (refused.status_code, "not a registered user" in refused.json["message"]) == (403, True)
    monkeypatch.setenv("SHERLOCK_DELEGATE_DOMAINS", "acme.example")
    assert call(tenant.token("new@acme.example"), "/addin/me").status_code == 200


def test_an_outage_of_the_key_server_is_not_a_wrong_token(tenant, call, ann):
    tenant.status = 503
    assert call(tenant.token(ann.email), "/addin/me").status_code == 503
