"""A stateful double of Microsoft Graph. It pages, throttles, expires subscriptions and drops notifications."""

import re
from base64 import b64decode
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from urllib.parse import urlencode
from zoneinfo import ZoneInfo

from tzlocal.windows_tz import win_tz

from tests.support.loopback import Reply, certificate, http_server
from tests.support.organisation import PAGE, Organisation, StoredEvent, StoredMail, new_id
from tests.support.signin import CLIENT_ID, CLIENT_SECRET, TENANT, sign_in_server

_USER = r"/users/(?P<user>[^/]+)"
_ROUTES = {
    ("GET", _USER + "/mailFolders/inbox/messages/delta"): "delta",
    ("GET", _USER + "(?:/mailFolders/inbox)?/messages"): "list_messages",
    ("POST", _USER + "/messages"): "create_draft",
    ("GET", _USER + r"/messages/(?P<mail>[^/]+)/\$value"): "mime",
    ("PATCH", _USER + "/messages/(?P<mail>[^/]+)"): "update_draft",
    ("POST", _USER + "/messages/(?P<mail>[^/]+)/send"): "send",
    ("POST", _USER + "/calendar/getSchedule"): "get_schedule",
    ("GET", _USER + "/events"): "list_events",
    ("POST", _USER + "/events"): "create_event",
    ("PATCH", _USER + "/events/(?P<event>[^/]+)"): "update_event",
    ("POST", _USER + "/events/(?P<event>[^/]+)/cancel"): "cancel_event",
    ("DELETE", _USER + "/events/(?P<event>[^/]+)"): "cancel_event",
    ("GET", "/subscriptions"): "list_subscriptions",
    ("POST", "/subscriptions"): "subscribe",
    ("PATCH", "/subscriptions/(?P<subscription>[^/]+)"): "renew",
    ("DELETE", "/subscriptions/(?P<subscription>[^/]+)"): "unsubscribe",
}


def _error(status, code, **headers):
    return Reply({"error": {"code": code, "message": "Refused by the double."}}, status, headers)


def _read_time(value):
    return datetime.fromisoformat(value["dateTime"]).replace(tzinfo=ZoneInfo(win_tz[value["timeZone"]]))


def _span(start, end):
    edges = {"start": start, "end": end}
    return {
        k: {"dateTime": f"{v.astimezone(UTC):%Y-%m-%dT%H:%M:%S}.0000000", "timeZone": "UTC"} for k, v in edges.items()
    }


def _properties(body):
    return {entry["id"]: entry["value"] for entry in body.get("singleValueExtendedProperties", ())}


def _matching(items, request):
    if "$filter" not in request.query:
        return items
    pattern = r"singleValueExtendedProperties/Any\(ep: ep/id eq '(.+)' and ep/value eq '(.+)'\)"
    name, value = re.fullmatch(pattern, request.query["$filter"]).groups()
    return [item for item in items if item.properties.get(name) == value]


class Graph(Organisation):
    """`broken` holds the raw mails that it fails to give. `zone` is what it says of everyone's time zone."""

    def __init__(self, sign_in, *addresses):
        super().__init__(*addresses)
        self.sign_in, self.broken, self.zone = sign_in, set(), {"name": "Eastern Standard Time"}

    def environment(self):
        settings = {"TENANT_ID": TENANT, "CLIENT_ID": CLIENT_ID, "CLIENT_SECRET": CLIENT_SECRET}
        settings |= {"URL": self.url, "LOGIN_URL": self.sign_in.url}
        return certificate().environment | {f"SHERLOCK_GRAPH_{name}": value for name, value in settings.items()}

    def __call__(self, request):
        if self.sign_in.scope_of(request) != f"{self.url}/.default":
            return _error(401, "InvalidAuthenticationToken")
        if 'IdType="ImmutableId"' not in request.headers.get("Prefer", ""):
            return _error(400, "TheDoubleWantsImmutableIds")
        with self.lock:
            if self.down:
                return Reply(b"<h1>Service Unavailable</h1>", 503)
            if self.is_throttled():
                return _error(429, "ApplicationThrottled", **{"Retry-After": "0.5"})
        for (method, pattern), name in _ROUTES.items():
            if method == request.method and (match := re.fullmatch("/v1.0" + pattern, request.path)):
                found = self._resolve(**match.groupdict())
                if None in found.values():
                    return _error(404, "ErrorItemNotFound")
                reply = getattr(self, name)(request, **found)
                return _error(504, "GatewayTimeout") if self.loses_answer(name) else reply
        return _error(400, "BadRequest")

    def _resolve(self, user=None, mail=None, event=None, subscription=None):
        if not user:
            return {"subscription": self.subscriptions.get(subscription)} if subscription else {}
        found = {"person": self.people.get(user)}
        if found["person"] and mail:
            found["mail"] = next((item for item in found["person"].mail if item.id == mail), None)
        if found["person"] and event:
            found["event"] = next((item for item in found["person"].events if item.id == event), None)
        return found

    def _page(self, request, values):
        """The first page is always empty, as Graph's may be."""
        skip = int(request.query.get("$skip", -PAGE))
        page = {"value": values[skip : skip + PAGE] if skip >= 0 else []}
        if skip + PAGE < len(values):
            page["@odata.nextLink"] = f"{self.url}{request.path}?{urlencode(request.query | {'$skip': skip + PAGE})}"
        return page

    def delta(self, request, person):
        """Newest first, since Graph promises no order."""
        query = request.query
        epoch, position = map(int, query.get("$deltatoken", f"{self.epoch}.0").split("."))
        if epoch != self.epoch:
            return _error(410, "SyncStateNotFound")
        since = datetime.fromisoformat(query["$filter"].removeprefix("receivedDateTime ge "))
        end = int(query.setdefault("end", len(person.mail)))
        new = [mail for mail in person.mail[position:end] if mail.folder == "inbox" and mail.received >= since]
        page = self._page(
            request, [{"id": mail.id, "receivedDateTime": mail.received.isoformat()} for mail in new[::-1]]
        )
        if "@odata.nextLink" not in page:
            following = {"$deltatoken": f"{epoch}.{end}", "$filter": query["$filter"]}
            page["@odata.deltaLink"] = f"{self.url}{request.path}?{urlencode(following)}"
        return Reply(page)

    def list_messages(self, request, person):
        values = [{"id": mail.id, "isDraft": mail.folder == "drafts"} for mail in _matching(person.mail, request)]
        return Reply(self._page(request, values))

    def mime(self, request, person, mail):
        return _error(500, "ErrorMimeContentConversionFailed") if mail.raw in self.broken else Reply(mail.raw)

    def create_draft(self, request, person):
        assert request.headers["Content-Type"] == "text/plain"
        person.mail.append(draft := StoredMail(b64decode(request.body, validate=True), "drafts", datetime.now(UTC)))
        return Reply({"id": draft.id}, 201)

    def update_draft(self, request, person, mail):
        mail.properties |= _properties(request.json)
        return Reply({"id": mail.id})

    def send(self, request, person, mail):
        mail.folder = "sentitems"
        self.submit(mail.raw)
        return Reply(status=202)

    def get_schedule(self, request, person):
        query = request.json
        start, end = _read_time(query["startTime"]), _read_time(query["endTime"])
        if len(query["schedules"]) > 20 or end - start >= timedelta(days=62):
            return _error(400, "ErrorTimeIntervalTooBig")
        minutes = query["availabilityViewInterval"]
        return Reply({"value": [self._schedule(address, start, end, minutes) for address in query["schedules"]]})

    def _schedule(self, address, start, end, minutes):
        if address not in self.people:
            return {"scheduleId": address, "availabilityView": "", "error": {"responseCode": "5009"}}
        entries = self.entries(address, start, end) if self.people[address].detailed else ()
        return {
            "scheduleId": address,
            "availabilityView": self.digits(address, start, end, minutes),
            "scheduleItems": [{"status": status} | _span(first, last) for first, last, status in entries],
            "workingHours": {
                "daysOfWeek": ["monday", "tuesday", "wednesday", "thursday", "friday"],
                "startTime": "08:30:00.0000000",
                "endTime": "16:30:00.0000000",
                "timeZone": self.zone,
            },
        }

    def list_events(self, request, person):
        wanted = re.fullmatch(r"singleValueExtendedProperties\(\$filter=id eq '(.+)'\)", request.query["$expand"])[1]
        values = [
            _span(event.start, event.end)
            | {"id": event.id, "isCancelled": False, "attendees": event.sent["attendees"]}
            | {"singleValueExtendedProperties": [{"id": wanted, "value": event.properties[wanted]}]}
            for event in _matching(person.events, request)
        ]
        return Reply(self._page(request, values))

    def create_event(self, request, person):
        if any(event.sent.get("transactionId") == request.json["transactionId"] for event in person.events):
            return _error(400, "ErrorDuplicateTransactionId")
        person.events.append(event := StoredEvent(None, None))
        return self.update_event(request, person, event)

    def update_event(self, request, person, event):
        event.sent |= request.json
        event.properties |= _properties(request.json)
        event.start, event.end = _read_time(event.sent["start"]), _read_time(event.sent["end"])
        event.attendees = [attendee["emailAddress"]["address"] for attendee in event.sent["attendees"]]
        event.weekly = (
            event.sent["recurrence"]["range"].get("numberOfOccurrences", 1) if event.sent["recurrence"] else 1
        )
        self.invite("request", event)
        return Reply({"id": event.id})

    def cancel_event(self, request, person, event):
        if request.method == "POST" and not event.attendees:
            return _error(400, "ErrorInvalidRequest")
        person.events.remove(event)
        self.invite("cancel", event)
        return Reply(status=202)

    def list_subscriptions(self, request):
        return Reply(self._page(request, list(self.subscriptions.values())))

    def subscribe(self, request):
        wanted = request.json
        if any(old["resource"] == wanted["resource"] for old in self.subscriptions.values()):
            return _error(409, "Conflict")
        for url in (wanted["notificationUrl"], wanted["lifecycleNotificationUrl"]):
            token = f"Validation: <{new_id()}>"
            answer = self.post(url, params={"validationToken": token})
            if not answer or answer.text != token or not answer.headers["Content-Type"].startswith("text/plain"):
                return _error(400, "ValidationError")
        subscription = wanted | {"id": new_id(), "mailbox": wanted["resource"].split("/")[2]}
        self.subscriptions[subscription["id"]] = subscription
        return self.renew(request, subscription)

    def renew(self, request, subscription):
        expiry = request.json["expirationDateTime"]
        if datetime.fromisoformat(expiry) > datetime.now(UTC) + timedelta(minutes=10_080):
            return _error(400, "ExtensionError")
        subscription["expirationDateTime"] = expiry
        return Reply(subscription)

    def unsubscribe(self, request, subscription):
        del self.subscriptions[subscription["id"]]
        return Reply(status=204)

    def notify(self, subscription_id, mail):
        self._tell(
            self.subscriptions[subscription_id], "notificationUrl", changeType="created", resourceData={"id": mail.id}
        )

    def lifecycle(self, event):
        """Announce a lifecycle event, and remove the subscriptions if it says so."""
        for subscription in list(self.subscriptions.values()):
            if event == "subscriptionRemoved":
                del self.subscriptions[subscription["id"]]
            self._tell(subscription, "lifecycleNotificationUrl", lifecycleEvent=event)

    def _tell(self, subscription, url, **details):
        entry = {"subscriptionId": subscription["id"], "clientState": subscription["clientState"], "tenantId": TENANT}
        self.post(subscription[url], json={"value": [entry | details]})


@contextmanager
def graph_server(*addresses):
    with sign_in_server() as sign_in:
        double = Graph(sign_in, *addresses)
        with http_server(double, tls=True) as double.url:
            yield double
