"""The push subscription of the assistant's mailbox, which the listener keeps alive and the webhook hears from."""

import hmac
import logging
import secrets
from datetime import datetime, timedelta

from pydantic import BaseModel
from sqlalchemy import Connection

from sherlock.connectors.interfaces import PushMailbox
from sherlock.errors import SherlockError
from sherlock.service.context import Service
from sherlock.storage import state
from sherlock.storage.database import lock, now
from sherlock.vault import token_digest

log = logging.getLogger(__name__)

_NAME = "mailbox-subscription"
_RETRY = timedelta(minutes=1)


class Standing(BaseModel):
    """`id` is None until the server has agreed. `prompts` counts the notifications that asked for a catch-up."""

    target: str = ""
    secret_digest: str = ""
    id: str | None = None
    due: datetime | None = None
    prompts: int = 0

    @property
    def is_due(self) -> bool:
        """Whether it is time to subscribe or renew."""
        return self.due is None or self.due <= now()


def standing(service: Service) -> Standing:
    """The subscription as it is stored now."""
    with service.read() as db:
        return _load(db)


def keep_subscribed(service: Service, mailbox: PushMailbox) -> Standing:
    """Renew or replace the subscription if it is due. A failure is tried again later, and mail is polled meanwhile."""
    current, target = standing(service), f"{mailbox.name} {mailbox.public_url}"
    if current.target == target and not current.is_due:
        return current
    try:
        subscription = mailbox.renew(current.id) if current.id and current.target == target else None
        if subscription is None:
            secret = secrets.token_urlsafe(32)
            _change(service, target=target, secret_digest=token_digest(secret), id=None, due=None)
            subscription = mailbox.subscribe(secret)
    except SherlockError as error:
        log.warning("the mailbox took no subscription", extra={"reason": str(error)})
        return _change(service, due=now() + _RETRY)
    return _change(service, id=subscription.id, due=subscription.due)


def hear(service: Service, secret: str, subscription_id: str, *, news: bool, due: datetime | None = None) -> bool:
    """Record a notification, if it carries the secret and id of our subscription. Returns whether it did."""
    if not _is_ours(standing(service), secret, subscription_id):
        return False
    with service.write() as db:
        lock(db, _NAME)
        current = _load(db)
        _store(db, current, prompts=current.prompts + news, due=due or current.due)
    return True


def _is_ours(current: Standing, secret: str, subscription_id: str) -> bool:
    """The first notification can overtake the answer that names the subscription."""
    return hmac.compare_digest(token_digest(secret), current.secret_digest) and current.id in (None, subscription_id)


def _change(service: Service, **changes: object) -> Standing:
    with service.write() as db:
        lock(db, _NAME)
        return _store(db, _load(db), **changes)


def _load(db: Connection) -> Standing:
    return Standing.model_validate(state.get(db, _NAME) or {})


def _store(db: Connection, current: Standing, **changes: object) -> Standing:
    changed = current.model_copy(update=changes)
    state.put(db, _NAME, changed.model_dump(mode="json"))
    return changed
