"""Connections and transactions that behave alike on SQLite and PostgreSQL."""

import fcntl
import os
import threading
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from datetime import UTC, datetime
from functools import cache, partial
from math import inf
from pathlib import Path
from typing import Any

from pydantic_core import from_json, to_json
from sqlalchemy import Column, Connection, Executable, Table, create_engine, event, func, make_url, select
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError
from sqlalchemy.exc import TimeoutError as LockTimeout

from sherlock.errors import InputError, SherlockError
from sherlock.storage.room import name_fault, require_room
from sherlock.storage.tables.state import connector_state

_DIALECTS: dict[str, Callable[[Table], postgresql.Insert | sqlite.Insert]] = {
    "postgresql": postgresql.insert,
    "sqlite": sqlite.insert,
}
LOCK_SECONDS = 15
PROOF_SECONDS = 5
PROBE_BYTES = 64_000  # About what storing one mail writes.
_SQLITE_PRAGMAS = ("journal_mode=WAL", "foreign_keys=ON", "secure_delete=ON")


def now() -> datetime:
    """The present, in UTC."""
    return datetime.now(UTC)


def storable(text: str, limit: int | None = None) -> str:
    """Outside text as a text column can hold it: without NUL or lone surrogates, and cut at `limit`."""
    return text[:limit].replace("\0", "").encode(errors="replace").decode()


def upsert(db: Connection, table: Table) -> postgresql.Insert | sqlite.Insert:
    """An INSERT that has `on_conflict_do_nothing` and `on_conflict_do_update`."""
    return _DIALECTS[db.dialect.name](table)


def insert_new(db: Connection, table: Table, *returning: Column[Any]) -> Executable:
    """An INSERT that skips rows whose unique values are taken."""
    return _insert_new(db.dialect.name, table, returning)


@cache
def _insert_new(dialect: str, table: Table, returning: tuple[Column[Any], ...]) -> Executable:
    statement = _DIALECTS[dialect](table).on_conflict_do_nothing()
    return statement.returning(*returning) if returning else statement


def lock(db: Connection, name: str) -> None:
    """Hold the named lock until the transaction ends. On SQLite a write transaction is exclusive already."""
    if db.dialect.name == "postgresql":
        db.execute(select(func.pg_advisory_xact_lock(zlib.crc32(name.encode()))))


class Database:
    """A connection pool. Connections are in autocommit mode except inside `write`."""

    def __init__(self, url: str) -> None:
        try:
            address = make_url(url)
        except (ArgumentError, ValueError):
            raise InputError(
                "Bad setting SHERLOCK_DATABASE_URL: expected postgresql://user:password@host:port/name"
            ) from None
        self.embedded = address.get_backend_name() == "sqlite"
        try:
            self.engine = create_engine(
                address if self.embedded else address.set(drivername="postgresql+psycopg"),
                isolation_level="AUTOCOMMIT",
                skip_autocommit_rollback=True,
                connect_args={"timeout": LOCK_SECONDS} if self.embedded else {"connect_timeout": 5},
                pool_size=16,
                pool_use_lifo=True,  # The connection that was used last has its statements and pages at hand.
                pool_pre_ping=not self.embedded,
                hide_parameters=True,
                json_serializer=lambda value: to_json(value).decode(),
                json_deserializer=from_json,
            )
        except ImportError:
            raise SherlockError("PostgreSQL needs an extra: pip install '.[postgres]' in the clone.") from None
        self._writing = threading.Lock()
        self._stored_at = -inf
        event.listen(self.engine, "handle_error", name_fault)
        event.listen(self.engine, "connect", _configure_sqlite if self.embedded else _configure_postgres)

    def read(self) -> Connection:
        """A connection for queries, to use in a `with` block. It holds no lock between statements."""
        return self.engine.connect()

    @contextmanager
    def write(self, *, durable: bool = True) -> Iterator[Connection]:
        """One transaction. On SQLite it keeps out every other writer, so make no network call inside.

        One that is not `durable` doesn't wait for the disk. Use that only where, after a power cut, the job runs again.
        """
        with self._turn() if self.embedded else nullcontext(), self.engine.connect() as db:
            if self.embedded:
                db.exec_driver_sql(f"PRAGMA synchronous={'FULL' if durable else 'NORMAL'}")
                db.exec_driver_sql("BEGIN IMMEDIATE")
            else:
                db.exec_driver_sql("BEGIN" if durable else "BEGIN; SET LOCAL synchronous_commit = off")
            try:
                yield db
                db.exec_driver_sql("COMMIT")
            except BaseException:
                self._stored_at = -inf
                if not db.invalidated:
                    db.connection.rollback()
                raise

    @contextmanager
    def _turn(self) -> Iterator[None]:
        """Queue up for SQLite's write lock. Its own way is to sleep and try again, which starves some writers."""
        if not self._writing.acquire(timeout=LOCK_SECONDS):
            raise LockTimeout("The database stayed locked.")
        try:
            private = partial(os.open, mode=0o600)
            with open(f"{self.engine.url.database}-turn", "ab", buffering=0, opener=private) as file:
                fcntl.flock(file, fcntl.LOCK_EX)
                yield
        finally:
            self._writing.release()

    def check(self) -> str:
        """Try whether the database takes a write, unless it has just done so, and describe it in a line."""
        if self.embedded:
            require_room(Path(str(self.engine.url.database)).parent)
        with self.read() as db:
            db.exec_driver_sql("SELECT 1 FROM alembic_version")
        if time.monotonic() - self._stored_at > PROOF_SECONDS:
            name = f"probe:{os.urandom(8).hex()}"
            with self.write(durable=False) as db:
                db.execute(connector_state.insert(), {"name": name, "value": os.urandom(PROBE_BYTES // 2).hex()})
                db.execute(connector_state.delete().where(connector_state.c.name == name))
            self._stored_at = time.monotonic()
        return f"SQLite at {self.engine.url.database}" if self.embedded else "PostgreSQL"

    def scrub(self) -> None:
        """After a deletion, empty SQLite's write-ahead log, which still holds the deleted text."""
        if self.embedded:
            with self.read() as db:
                db.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    def migrate(self, around: Callable[[Connection], AbstractContextManager[Any]] = nullcontext) -> None:
        """Bring the schema up to date, inside `around`. Safe to call from several processes at once."""
        from alembic import command
        from alembic.config import Config
        from alembic.util import CommandError

        config = Config()
        config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
        with self.write() as db:
            lock(db, "migrate")
            config.attributes["connection"] = db
            try:
                with around(db):
                    command.upgrade(config, "head")
            except CommandError as error:
                raise SherlockError(f"The database belongs to a newer version of Sherlock ({error}).") from None


def _configure_sqlite(connection: Any, _record: Any) -> None:
    for pragma in _SQLITE_PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")


def _configure_postgres(connection: Any, _record: Any) -> None:
    """Favour indexes. Otherwise a statement that was prepared while its table was small goes on scanning all of it."""
    connection.execute("SET random_page_cost = 1")
    connection.commit()
