"""A stateful double of Exchange. It pages, throttles, expires subscriptions and drops notifications."""

import os
import queue
from base64 import b64decode, b64encode
from contextlib import contextmanager, suppress
from copy import deepcopy
from datetime import UTC, datetime, timedelta
from tempfile import NamedTemporaryFile
from unittest.mock import patch
from zoneinfo import ZoneInfo

import spnego
from lxml import etree
from tzlocal.windows_tz import win_tz

from tests.support import ews_xml as xml
from tests.support.ews_xml import NS, M, T, envelope, name_of, outcome, stamp, text
from tests.support.loopback import Reply, certificate, http_server
from tests.support.organisation import PAGE, Organisation, StoredEvent, StoredMail, new_id
from tests.support.signin import CLIENT_ID, CLIENT_SECRET, sign_in_server

PASSWORD = "exchange-secret"
_XML = {"Content-Type": "text/xml; charset=utf-8"}


class Refusal(Exception):
    """Carries the response code of one failed item."""


class Exchange(Organisation):
    """It takes NTLM or a bearer token. `faults` lists each breach of the schema, by either side."""

    def __init__(self, sign_in, *addresses):
        super().__init__(*addresses)
        self.sign_in, self.faults, self.impersonated, self.stream_seconds = sign_in, [], set(), 0.3
        self.broken = set()  # The raw mails that it fails to give.

    def environment(self, oauth=False):
        settings = {"URL": f"{self.url}/EWS/Exchange.asmx"}
        if oauth:
            settings |= {"CLIENT_ID": CLIENT_ID, "CLIENT_SECRET": CLIENT_SECRET, "TOKEN_URL": self.sign_in.token_url}
        else:
            settings |= {"USER": "EXAMPLE\\sherlock", "PASSWORD": PASSWORD}
        return certificate().environment | {f"SHERLOCK_EWS_{name}": value for name, value in settings.items()}

    def __call__(self, request):
        if challenge := self._challenge(request):
            return Reply(status=401, headers={"WWW-Authenticate": challenge})
        with self.lock:
            self.faults += xml.schema_faults(request.body)
            if self.down:
                return Reply(status=503)
            if self.is_throttled():
                return Reply(envelope(xml.busy_fault(500)), 500, _XML)
        document = etree.fromstring(request.body)
        self.impersonated.add(text(document, ".//t:ConnectingSID/*"))
        (call,) = document.find("s:Body", NS)
        name = name_of(call)
        if name == "GetStreamingEvents":
            return Reply(self._stream(text(call, ".//t:SubscriptionId")), headers=_XML)
        if name == "GetUserAvailabilityRequest":
            return Reply(self._checked(self._availability(call)), headers=_XML)
        try:
            outcomes = [outcome(f"{name}ResponseMessage", *content) for content in getattr(self, name)(call)]
        except Refusal as refusal:
            rest = [M.SyncState(), M.IncludesLastItemInRange("true")] if name == "SyncFolderItems" else []
            rest += [M.Items()] if name == "GetItem" else []
            outcomes = [outcome(f"{name}ResponseMessage", *rest, code=str(refusal))]
        if self.loses_answer(name):
            return Reply(status=504)
        return Reply(self._checked(M(f"{name}Response", M.ResponseMessages(*outcomes))), headers=_XML)

    def _challenge(self, request):
        """None once the client has proved who it is. NTLM proves it for the whole connection."""
        scheme, _, token = request.headers.get("Authorization", "").partition(" ")
        if self.sign_in.scope_of(request) == f"{self.url}/.default" or request.connection.get("known"):
            return None
        if scheme == "NTLM":
            context = request.connection.setdefault("ntlm", spnego.server(protocol="ntlm"))
            with suppress(spnego.exceptions.SpnegoError):
                if answer := context.step(b64decode(token)):
                    return f"NTLM {b64encode(answer).decode()}"
                request.connection["known"] = True
                return None
            del request.connection["ntlm"]
        return "NTLM"

    def _checked(self, content):
        document = envelope(content)
        with self.lock:
            self.faults += xml.schema_faults(document)
        return document

    def _owner(self, element):
        address = text(element, ".//t:DistinguishedFolderId//t:EmailAddress") or text(element, ".//t:EmailAddress")
        if address not in self.people:
            raise Refusal("ErrorNonExistentMailbox")
        return address

    def _item(self, reference):
        for person in self.people.values():
            for item in person.mail + person.events:
                if item.id == reference.get("Id"):
                    return person, item
        raise Refusal("ErrorItemNotFound")

    def _item_xml(self, item, shape=None):
        """Only what the request's shape names, so that a field which the client forgets to ask for is missing."""
        is_mail = isinstance(item, StoredMail)
        wanted = {uri.get("FieldURI", "").partition(":")[2] for uri in shape.iter()} if shape is not None else set()
        extended = [
            T.ExtendedProperty(T.ExtendedFieldURI(dict(uri.attrib)), T.Value(item.properties[uri.get("PropertyName")]))
            for uri in (shape.findall(".//t:ExtendedFieldURI", NS) if shape is not None else ())
        ]
        item_id = T.ItemId(Id=item.id, ChangeKey="1" if is_mail else str(item.version))
        if is_mail and "MimeContent" in wanted and item.raw in self.broken:
            raise Refusal("ErrorMimeContentConversionFailed")
        if is_mail:
            fields = [T.MimeContent(b64encode(item.raw).decode()), item_id, T.DateTimeReceived(stamp(item.received))]
        else:
            people = [T.Attendee(T.Mailbox(T.EmailAddress(address))) for address in item.attendees]
            fields = [item_id, *extended, T.Start(stamp(item.start)), T.End(stamp(item.end)), T.IsCancelled("false")]
            fields += [T.RequiredAttendees(*people)] if people else []
            fields += [deepcopy(item.sent["Recurrence"])] if "Recurrence" in item.sent else []
        kept = [field for field in fields if name_of(field) in {"ItemId", "ExtendedProperty", *wanted}]
        return T("Message" if is_mail else "CalendarItem", *kept)

    def GetServerTimeZones(self, call):
        yield [M.TimeZoneDefinitions(xml.utc_definition())]

    def SyncFolderItems(self, call):
        mail = self.people[self._owner(call)].mail
        epoch, position = map(int, (text(call, "m:SyncState") or f"{self.epoch}.0").split("."))
        if epoch != self.epoch:
            raise Refusal("ErrorInvalidSyncStateData")
        page = mail[position : position + PAGE]
        changes = [
            T.Create(self._item_xml(item, call.find("m:ItemShape", NS))) for item in page if item.folder == "inbox"
        ]
        position += len(page)
        last = "true" if position == len(mail) else "false"
        yield [M.SyncState(f"{epoch}.{position}"), M.IncludesLastItemInRange(last), M.Changes(*changes)]

    def GetItem(self, call):
        for reference in call.find("m:ItemIds", NS):
            yield [M.Items(self._item_xml(self._item(reference)[1], call.find("m:ItemShape", NS)))]

    def FindItem(self, call):
        for folder in call.find("m:ParentFolderIds", NS):
            person, name = self.people[self._owner(folder)], folder.get("Id")
            items = person.events if name == "calendar" else [mail for mail in person.mail if mail.folder == name]
            if (test := call.find(".//t:IsEqualTo", NS)) is not None:
                key, value = test[0].get("PropertyName"), test.find(".//t:Constant", NS).get("Value")
                items = [item for item in items if item.properties.get(key) == value]
            found = T.Items(*(self._item_xml(item) for item in items))
            yield [M.RootFolder(found, TotalItemsInView=str(len(items)), IncludesLastItemInRange="true")]

    def CreateItem(self, call):
        (item,) = call.find("m:Items", NS)
        person = self.people[self._owner(call.find("m:SavedItemFolderId", NS))]
        if name_of(item) == "Message":
            assert call.get("MessageDisposition") == "SendAndSaveCopy"
            raw = b64decode(text(item, "t:MimeContent"))
            person.mail.append(StoredMail(raw, "sentitems", datetime.now(UTC), properties=xml.properties_of(item)))
            self.submit(raw)
            yield [M.Items()]
        else:
            person.events.append(event := StoredEvent(None, None))
            self._write(event, [item], call.get("SendMeetingInvitations"))
            yield [M.Items(self._item_xml(event))]

    def UpdateItem(self, call):
        _, event = self._item(call.find(".//t:ItemChange/t:ItemId", NS))
        for uri in call.findall(".//t:DeleteItemField/t:FieldURI", NS):
            event.sent.pop(uri.get("FieldURI").partition(":")[2], None)
        event.version += 1
        self._write(event, call.findall(".//t:CalendarItem", NS), call.get("SendMeetingInvitationsOrCancellations"))
        yield [M.Items(self._item_xml(event)), M.ConflictResults(T.Count("0"))]

    def _write(self, event, items, sending):
        for item in items:
            event.sent |= {name_of(field): field for field in item}
            event.properties |= xml.properties_of(item)
        sent, zone = event.sent, ZoneInfo(win_tz[event.sent["StartTimeZone"].get("Id")])
        event.start, event.end = (datetime.fromisoformat(sent[edge].text).astimezone(zone) for edge in ("Start", "End"))
        lists = [sent[kind] for kind in ("RequiredAttendees", "OptionalAttendees") if kind in sent]
        event.attendees = [address.text for people in lists for address in people.findall(".//t:EmailAddress", NS)]
        event.weekly = int(text(sent["Recurrence"], ".//t:NumberOfOccurrences") or 1) if "Recurrence" in sent else 1
        if sending != "SendToNone":
            self.invite("request", event)

    def DeleteItem(self, call):
        person, event = self._item(call.find(".//t:ItemId", NS))
        person.events.remove(event)
        if call.get("SendMeetingCancellations") != "SendToNone":
            self.invite("cancel", event)
        yield []

    def _availability(self, call):
        start, end = (datetime.fromisoformat(text(call, f".//t:{edge}")) for edge in ("StartTime", "EndTime"))
        addresses = [address.text for address in call.findall(".//t:Address", NS)]
        assert text(call, "t:TimeZone/t:Bias") == "0" and end - start <= timedelta(days=42) and len(addresses) <= 100
        minutes = int(text(call, ".//t:MergedFreeBusyIntervalInMinutes"))
        answers = [self._free_busy(address, start, end, minutes) for address in addresses]
        return M.GetUserAvailabilityResponse(M.FreeBusyResponseArray(*answers))

    def _free_busy(self, address, start, end, minutes):
        if address not in self.people:
            refusal = outcome("ResponseMessage", code="ErrorMailRecipientNotFound")
            return M.FreeBusyResponse(refusal, M.FreeBusyView(T.FreeBusyViewType("None")))
        detailed = self.people[address].detailed
        view = [T.FreeBusyViewType("FreeBusyMerged" if detailed else "MergedOnly")]
        view.append(T.MergedFreeBusy(self.digits(address, start, end, minutes)))
        events = [
            T.CalendarEvent(T.StartTime(stamp(first)[:-1]), T.EndTime(stamp(last)[:-1]), T.BusyType(status.title()))
            for first, last, status in self.entries(address, start, end)
        ]
        view += [T.CalendarEventArray(*events)] if detailed and events else []
        return M.FreeBusyResponse(outcome("ResponseMessage"), M.FreeBusyView(*view, xml.new_york_working_hours()))

    def Subscribe(self, call):
        subscription_id, url = new_id(), text(call, ".//t:URL")
        self.subscriptions[subscription_id] = {"mailbox": self._owner(call), "url": url, "news": queue.SimpleQueue()}
        yield [M.SubscriptionId(subscription_id), *([M.Watermark("AQAAAA==")] if url else [])]

    def Unsubscribe(self, call):
        if not self.subscriptions.pop(text(call, "m:SubscriptionId"), None):
            raise Refusal("ErrorSubscriptionNotFound")
        yield []

    def notify(self, subscription_id, mail=None):
        """Tell of a mail, or else send a heartbeat. A listener that does not answer OK loses its subscription."""
        subscription, mark = self.subscriptions[subscription_id], T.Watermark("AQAAAB==")
        event = T.StatusEvent(mark)
        if mail:
            event = T.NewMailEvent(
                mark, T.TimeStamp(stamp(mail.received)), T.ItemId(Id=mail.id), T.ParentFolderId(Id="inbox")
            )
        if not subscription["url"]:
            subscription["news"].put(M.Notification(T.SubscriptionId(subscription_id), event))
            return
        news = M.Notification(
            T.SubscriptionId(subscription_id), T.PreviousWatermark("AQAAAA=="), T.MoreEvents("false"), event
        )
        body = self._checked(M.SendNotification(M.ResponseMessages(outcome("SendNotificationResponseMessage", news))))
        if answer := self.post(subscription["url"], data=body, headers=_XML):
            self.faults += xml.schema_faults(answer.content)
        if not answer or text(etree.fromstring(answer.content), ".//m:SubscriptionStatus") != "OK":
            del self.subscriptions[subscription_id]

    def _stream(self, subscription_id):
        def document(*content, code="NoError"):
            message = outcome("GetStreamingEventsResponseMessage", *content, code=code)
            return self._checked(M.GetStreamingEventsResponse(M.ResponseMessages(message)))

        if subscription_id not in self.subscriptions:
            yield document(M.ConnectionStatus("Closed"), code="ErrorSubscriptionNotFound")
            return
        news = self.subscriptions[subscription_id]["news"]
        yield document(M.ConnectionStatus("OK"))
        with suppress(queue.Empty):
            yield document(M.Notifications(news.get(timeout=self.stream_seconds)))
        yield document(M.ConnectionStatus("Closed"))


@contextmanager
def exchange_server(*addresses):
    with sign_in_server() as sign_in, NamedTemporaryFile("w") as accounts:
        print(f"EXAMPLE:sherlock:{PASSWORD}", file=accounts, flush=True)
        double = Exchange(sign_in, *addresses)
        with patch.dict(os.environ, NTLM_USER_FILE=accounts.name), http_server(double, tls=True) as double.url:
            yield double
        assert not double.faults, double.faults
