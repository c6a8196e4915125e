"""Admin logins and the audit trail."""

from functools import cache

from sqlalchemy import Connection, delete, insert, select
from werkzeug.security import check_password_hash, generate_password_hash

from sherlock.errors import InputError
from sherlock.storage.database import now, storable, upsert
from sherlock.storage.tables.people import admins, audit

MIN_PASSWORD_LENGTH = 8


def save(db: Connection, name: str, password: str) -> None:
    """Add the login, or change its password."""
    if len(password) < MIN_PASSWORD_LENGTH:
        raise InputError(f"A password needs at least {MIN_PASSWORD_LENGTH} characters.")
    row = {"name": name, "password_hash": generate_password_hash(password)}
    db.execute(upsert(db, admins).values(row).on_conflict_do_update(index_elements=["name"], set_=row))


def password_hash(db: Connection, name: str) -> str | None:
    """The login's stored hash. It changes with the password, so a session can be tied to it."""
    return db.scalar(select(admins.c.password_hash).where(admins.c.name == storable(name)))


def check(db: Connection, name: str, password: str) -> bool:
    """Whether the password is right. An unknown name takes as long as a known one."""
    stored = password_hash(db, name)
    return check_password_hash(stored or _decoy(), password) and stored is not None


def names(db: Connection) -> list[str]:
    return list(db.scalars(select(admins.c.name).order_by(admins.c.name)))


def remove(db: Connection, name: str) -> bool:
    return bool(db.execute(delete(admins).where(admins.c.name == name)).rowcount)


def record(db: Connection, actor: str, action: str, target: str = "") -> None:
    """Add a line to the audit trail."""
    db.execute(insert(audit), {"at": now(), "actor": storable(actor), "action": action, "target": storable(target)})


@cache
def _decoy() -> str:
    return generate_password_hash("")
