"""The people who may delegate to the assistant."""

import secrets
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from typing import Any

from sqlalchemy import Connection, Row, bindparam, delete, insert, select, update

from sherlock.errors import InputError
from sherlock.mail.headers import canonical
from sherlock.settings import known_zone, plain_address
from sherlock.storage.database import storable, upsert
from sherlock.storage.tables.people import addresses, users
from sherlock.vault import Vault, token_digest

_FIND = select(addresses.c.address, users).join(users).where(addresses.c.address.in_(bindparam("all", expanding=True)))


@dataclass(frozen=True, slots=True)
class User:
    """`calendar` is `builtin`, a URL or the like, or None if unknown. `preferences` is a `Preferences` as JSON."""

    email: str
    timezone: str
    name: str = ""
    locale: str | None = None
    aliases: tuple[str, ...] = ()
    calendar: str | None = field(default=None, repr=False)
    preferences: dict[str, Any] = field(default_factory=dict)


def save(db: Connection, vault: Vault, user: User) -> None:
    """Add the user, or replace their profile."""
    email = plain_address(user.email)
    aliases = sorted({plain_address(alias) for alias in user.aliases} - {email})
    taken = select(addresses).where(addresses.c.address.in_([email, *aliases]), addresses.c.email != email)
    if clash := db.execute(taken).first():
        raise InputError(f"{clash.address} already belongs to {clash.email}")
    row = asdict(user) | {
        "email": email,
        "aliases": aliases,
        "timezone": known_zone(user.timezone),
        "calendar": user.calendar and vault.seal(user.calendar),
    }
    db.execute(upsert(db, users).values(row).on_conflict_do_update(index_elements=["email"], set_=row))
    db.execute(delete(addresses).where(addresses.c.email == email))
    db.execute(insert(addresses), [{"address": address, "email": email} for address in (email, *aliases)])


def find(db: Connection, vault: Vault, wanted: Iterable[str]) -> dict[str, User]:
    """The user behind each address that has one, by alias too, and whatever its letter case or plus tag."""
    forms = {address: _forms(address) for address in wanted}
    rows = db.execute(_FIND, {"all": list({form for pair in forms.values() for form in pair})})
    known = {row.address: _user(vault, row) for row in rows}
    return {address: user for address, (full, bare) in forms.items() if (user := known.get(full) or known.get(bare))}


def get(db: Connection, vault: Vault, address: str) -> User | None:
    return find(db, vault, [address]).get(address)


def listed(db: Connection, vault: Vault, after: str = "", limit: int | None = None) -> list[User]:
    """Users in order of address."""
    rows = db.execute(select(users).where(users.c.email > after).order_by(users.c.email).limit(limit))
    return [_user(vault, row) for row in rows]


def remove(db: Connection, email: str) -> bool:
    return bool(db.execute(delete(users).where(users.c.email == email.lower())).rowcount)


def issue_token(db: Connection, email: str) -> str:
    """Make the user a personal token, which replaces their last. Only its digest is stored."""
    token = secrets.token_hex(32)
    if not db.execute(
        update(users).where(users.c.email == email.lower()).values(token_digest=token_digest(token))
    ).rowcount:
        raise InputError(f"{email} is not a registered user")
    return token


def by_token(db: Connection, vault: Vault, token: str) -> User | None:
    row = db.execute(select(users).where(users.c.token_digest == token_digest(token))).first()
    return _user(vault, row) if row else None


def _forms(address: str) -> tuple[str, str]:
    full = storable(address).lower()
    return full, canonical(full)


def _user(vault: Vault, row: Row[Any]) -> User:
    calendar = row.calendar and vault.unseal(row.calendar)
    return User(row.email, row.timezone, row.name, row.locale, tuple(row.aliases), calendar, row.preferences)
