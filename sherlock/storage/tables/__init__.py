"""The schema, one module a topic. Importing this package registers every table on `metadata`."""

from sherlock.storage.tables import calendars, jobs, mail, meetings, people, state
from sherlock.storage.tables.base import metadata

__all__ = ["calendars", "jobs", "mail", "meetings", "metadata", "people", "state"]
