"""Exchange's SendNotification handshake."""

from exchangelib.errors import EWSError
from exchangelib.services import SendNotification
from exchangelib.util import ParseError

from sherlock.connectors.ews.client import checked
from sherlock.errors import InputError


def read_notification(body: bytes) -> tuple[str, bool]:
    """The subscription's id, and whether there is news rather than only a heartbeat."""
    try:
        (notification,) = map(checked, SendNotification(protocol=None).parse(body))
    except (EWSError, ParseError, ValueError) as error:
        raise InputError("This is not a SendNotification request.") from error
    return notification.subscription_id, any(event.ELEMENT_NAME != "StatusEvent" for event in notification.events)


def answer(*, keep: bool) -> bytes:
    """The reply that keeps the subscription, or ends it."""
    service = SendNotification(protocol=None)
    return service.ok_payload() if keep else service.unsubscribe_payload()
