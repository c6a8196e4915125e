"""The schema, one module a topic. Importing this package registers every table on `metadata`."""

from sherlock.storage.tables import jobs, mail, meetings, people, state
from sherlock.storage.tables.base import metadata

__all__ = ["jobs", "mail", "meetings", "metadata", "people", "state"]
