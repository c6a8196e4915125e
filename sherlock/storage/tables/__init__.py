"""The schema, one module a topic. Importing this package registers every table on `metadata`."""

from sherlock.storage.tables import calendars, claims, jobs, mail, meetings, people, state
from sherlock.storage.tables.base import metadata

__all__ = ["calendars", "claims", "jobs", "mail", "meetings", "metadata", "people", "state"]
