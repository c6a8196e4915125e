"""Structured logs: one JSON object a line on standard error, with ids but no mail text or secrets."""

import json
import logging
import traceback
from datetime import UTC, datetime

_STANDARD = set(vars(logging.makeLogRecord({}))) | {"message", "asctime"}
_OURS = ("sherlock", "webhook", "worker")


class JsonFormatter(logging.Formatter):
    """An exception is given by its type and stack. Its text is left out, since that may quote a mail."""

    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "pid": record.process,
            "event": record.getMessage(),
        }
        if record.name.startswith(_OURS):
            line |= {name: value for name, value in vars(record).items() if name not in _STANDARD}
        if record.exc_info and (error := record.exc_info[1]):
            stack = [
                f"{frame.filename}:{frame.lineno} {frame.name}" for frame in traceback.extract_tb(error.__traceback__)
            ]
            return json.dumps({**line, "error": type(error).__name__, "stack": stack}, default=str)
        return json.dumps(line, default=str)


def start_logging(level: str) -> None:
    """Log Sherlock's events from `level`. Libraries stay at warnings, since their debug output holds mail."""
    handler = logging.StreamHandler()
    handler.setFormatter(JsonFormatter())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    for name in _OURS:
        logging.getLogger(name).setLevel(level.upper())
