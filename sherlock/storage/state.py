"""Connectors' sync state, one-time tokens and counters."""

from datetime import datetime
from typing import Any

from sqlalchemy import Connection, bindparam, delete, select

from sherlock.storage.database import insert_new, upsert
from sherlock.storage.tables.state import connector_state, counters, replay_tokens

_GET = select(connector_state.c.value).where(connector_state.c.name == bindparam("name"))


def get(db: Connection, name: str) -> Any:
    """The JSON value stored under `name`, or None."""
    return db.scalar(_GET, {"name": name})


def put(db: Connection, name: str, value: Any) -> None:
    statement = upsert(db, connector_state).values(name=name, value=value)
    db.execute(statement.on_conflict_do_update(index_elements=["name"], set_={"value": statement.excluded.value}))


def drop(db: Connection, name: str) -> None:
    db.execute(delete(connector_state).where(connector_state.c.name == name))


def bind_token(db: Connection, token: str, value: str, expires_at: datetime) -> bool:
    """Tie a one-time token to `value`, such as the digest of a mail. False if it is already tied to another."""
    row = {"token": token, "value": value, "expires_at": expires_at}
    db.execute(insert_new(db, replay_tokens), row)
    return db.scalar(select(replay_tokens.c.value).where(replay_tokens.c.token == token)) == value


def count(db: Connection, name: str, amount: int = 1, expires_at: datetime | None = None) -> int:
    """Add `amount` to a counter and return its new value. The sweeper deletes it after `expires_at`."""
    statement = upsert(db, counters)
    add = statement.on_conflict_do_update(
        index_elements=["name"], set_={"value": counters.c.value + statement.excluded.value}
    )
    return db.execute(
        add.returning(counters.c.value), {"name": name, "value": amount, "expires_at": expires_at}
    ).scalar_one()
