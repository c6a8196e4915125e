"""Thin adapters for other date parsers, which the `peers` dependency group installs.

Each function loads its parser and returns one that gives the offsets of the dates and times in a message.
"""

from collections.abc import Callable
from zoneinfo import ZoneInfo

from sherlock.message import Message

Peer = Callable[[Message], list[tuple[int, int]]]


def duckling() -> Peer:
    """Facebook's Duckling, without its latent parses."""
    import duckling as lib

    zones, dimensions = lib.load_time_zones("/usr/share/zoneinfo"), lib.parse_dimensions(["time"])
    locale = lib.parse_locale("EN_US", lib.default_locale_lang(lib.parse_lang("EN")))

    def spans(message: Message) -> list[tuple[int, int]]:
        sent = message.sent if message.sent.tzinfo else message.sent.replace(tzinfo=ZoneInfo(message.timezone))
        context = lib.Context(lib.parse_ref_time(zones, message.timezone, int(sent.timestamp())), locale)
        return [(found["start"], found["end"]) for found in lib.parse(message.text, context, dimensions)]

    return spans


def recognizers_text() -> Peer:
    """Microsoft's Recognizers-Text, the open part of the LUIS service that the paper uses."""
    from recognizers_date_time import DateTimeRecognizer

    model = DateTimeRecognizer("en-us").get_datetime_model()

    def spans(message: Message) -> list[tuple[int, int]]:
        results = model.parse(message.text, message.sent.replace(tzinfo=None))
        return [(found.start, found.end + 1) for found in results if not found.type_name.endswith("duration")]

    return spans


def dateparser() -> Callable[[Message], object]:
    """The search of dateparser. It gives no offsets, so it is only timed."""
    from dateparser.search import search_dates

    return lambda message: search_dates(message.text, ["en"], {"RELATIVE_BASE": message.sent.replace(tzinfo=None)})


PEERS = {"Duckling": duckling, "Recognizers-Text": recognizers_text}
