"""Does once in a test process what the service does once in its life, though each test opens a service of its own.

Each part keeps the result of the real code, so a test meets the same tables, statements, pages and model.
"""

from contextlib import contextmanager
from email.headerregistry import HeaderRegistry
from functools import cache, lru_cache, partial, wraps

import pytest
from alembic import command
from jinja2 import BytecodeCache
from sqlalchemy import create_engine, event, inspect
from sqlalchemy.util import LRUCache
from werkzeug.routing import Rule

from sherlock.reading.model import cpu
from sherlock.reading.model.shape import SHIPPED
from webhook.app import App


class _Statements(LRUCache):
    """Compiled SQL. SQLAlchemy files it under the engine's own dialect object; here the dialect's name is enough."""

    def get(self, key, default=None):
        return super().get((key[0].name, *key[1:]), default)

    def __setitem__(self, key, compiled):
        super().__setitem__((key[0].name, *key[1:]), compiled)


class _Templates(dict, BytecodeCache):
    def load_bytecode(self, bucket):
        bucket.code = self.get((bucket.key, bucket.checksum))

    def dump_bytecode(self, bucket):
        self[bucket.key, bucket.checksum] = bucket.code


def _replaying(upgrade):
    """The first empty database of each kind is migrated by Alembic, and the next ones by the SQL that it sent."""
    scripts = {}

    @wraps(upgrade)
    def replay(config, revision):
        db = config.attributes["connection"]
        if revision != "head" or inspect(db).get_table_names():
            upgrade(config, revision)
        elif db.dialect.name in scripts:
            cursor = db.connection.cursor()
            for statement, parameters in scripts[db.dialect.name]:
                cursor.execute(statement, parameters)
        else:
            sent = []
            event.listen(db, "before_cursor_execute", record := lambda _db, _cursor, *call: sent.append(call[:2]))
            upgrade(config, revision)
            event.remove(db, "before_cursor_execute", record)
            scripts[db.dialect.name] = sent

    return replay


def _keeping_builders(compile_builder):
    """Werkzeug compiles two functions for each route of each app. They depend only on its parts and defaults."""
    kept = {}

    def builder(rule, append_unknown):
        if (key := (*rule._trace, repr(rule.defaults), append_unknown)) not in kept:
            kept[key] = compile_builder(rule, append_unknown)
        return kept[key]

    return builder


def _keeping_shipped(open_session):
    """Only the shipped model is kept, as tests write others and write them again."""
    kept = cache(open_session)
    return lambda file: (kept if file.parent == SHIPPED else open_session)(file)


def _keeping_headers(parse):
    """A parsed header can't be changed, and `email` parses it anew whenever it is looked at."""
    kept = lru_cache(500)(parse)
    return lambda registry, name, value: (kept if type(value) is str else parse)(registry, name, value)


@contextmanager
def kept_warm():
    engine = partial(create_engine, execution_options={"compiled_cache": _Statements(2000)})
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("sherlock.storage.database.create_engine", engine)
        patch.setattr(command, "upgrade", _replaying(command.upgrade))
        patch.setattr(App, "jinja_options", App.jinja_options | {"bytecode_cache": _Templates()})
        patch.setattr(Rule, "_compile_builder", _keeping_builders(Rule._compile_builder))
        patch.setattr(cpu, "_open", _keeping_shipped(cpu._open))
        patch.setattr(HeaderRegistry, "__call__", _keeping_headers(HeaderRegistry.__call__))
        yield
