"""Finding meetings by any part of a subject, name or address, whatever its letter case and accents.

The index lists each meeting under every run of up to three letters or digits in its words. The databases' own trigram
indexes can't find a part as short as "Q3", and PostgreSQL's needs an extension.
"""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, and_, bindparam, column, select, table, text, true

from sherlock.errors import InputError
from sherlock.storage.database import storable, upsert
from sherlock.storage.tables.meetings import GRAMS_INDEX, meeting_words

LONGEST_SEARCH = 1000

_RUN = re.compile(r"[^\W_]+")
_STORED = select(meeting_words.c.words).where(meeting_words.c.meeting_id == bindparam("meeting"))
_FULL_TEXT = table(GRAMS_INDEX, column("rowid"), column(GRAMS_INDEX))


def folded(*texts: str | None) -> str:
    """The texts as they are compared: one to a line, without letter case or accents."""
    lines = "\n".join(dict.fromkeys(" ".join(text.split()) for text in texts if text))
    return "".join(c for c in unicodedata.normalize("NFKD", storable(lines)) if not unicodedata.combining(c)).casefold()


def sought(search: str) -> str:
    """What someone typed, as it is compared."""
    if len(search) > LONGEST_SEARCH:
        raise InputError(f"A search can have {LONGEST_SEARCH:,} characters.")
    return folded(search)


def terms(search: str) -> list[str]:
    """The words of a search, without the marks that surround a pasted name and address."""
    return list(dict.fromkeys(word.strip('<>",;') or word for word in sought(search).split()))[:50]


def holds(words: ColumnElement[str], wanted: Sequence[str]) -> ColumnElement[bool]:
    """The condition that folded `words` hold every term."""
    return and_(true(), *(words.contains(term, autoescape=True) for term in wanted))


def words_of(state: Mapping[str, Any]) -> str:
    """What a meeting is found by, from its stored state."""
    people = (text for person in state["people"] for text in (person["name"], person["email"]))
    return folded(state["title"], state["thread"]["subject"], *people)


def row_of(meeting_id: str, words: str) -> dict[str, str]:
    """A meeting's row of `meeting_words`."""
    return {"meeting_id": meeting_id, "words": words, "grams": " ".join(_grams(words))}


def index(db: Connection, meeting_id: str, state: Mapping[str, Any]) -> None:
    """Bring a meeting's entry up to date."""
    if (words := words_of(state)) != db.scalar(_STORED, {"meeting": meeting_id}):
        row = row_of(meeting_id, words)
        db.execute(upsert(db, meeting_words).on_conflict_do_update(index_elements=["meeting_id"], set_=row), row)


def indexed(db: Connection, wanted: Sequence[str]) -> Select[str]:
    """The ids of all meetings that hold every term. It costs as much as there are matches."""
    query = select(meeting_words.c.meeting_id).where(holds(meeting_words.c.words, wanted))
    if grams := _tiles(wanted):
        if db.dialect.name == "postgresql":
            query = query.where(text("string_to_array(grams, ' ') @> CAST(:grams AS text[])").bindparams(grams=grams))
        else:
            found = select(_FULL_TEXT.c.rowid).where(_FULL_TEXT.c[GRAMS_INDEX].match(" ".join(f'"{g}"' for g in grams)))
            query = query.where(meeting_words.c.id.in_(found))
    return select(query.cte().prefix_with("MATERIALIZED").c.meeting_id)


def compact(db: Connection) -> None:
    """After an erasure, rewrite SQLite's index, which would keep the deleted runs until its next merge."""
    if db.dialect.name == "sqlite":
        db.exec_driver_sql(f"INSERT INTO {GRAMS_INDEX} ({GRAMS_INDEX}) VALUES ('optimize')")


def _grams(words: str) -> list[str]:
    """Every part of up to three letters or digits."""
    runs = set(_RUN.findall(words))
    return sorted({run[at : at + size] for run in runs for size in (1, 2, 3) for at in range(len(run))})


def _tiles(wanted: Iterable[str]) -> list[str]:
    """The fewest parts that cover the terms. Each costs a look-up, and overlapping ones would rule out little more."""
    runs = {run for term in wanted for run in _RUN.findall(term)}
    return sorted({run[: at + 3][-3:] for run in runs for at in range(0, len(run), 3)})
