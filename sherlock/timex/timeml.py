"""Writes tagged text as TimeML."""

import re
from collections.abc import Iterable
from xml.etree.ElementTree import Element, SubElement, tostring

from sherlock.timex.tagger import Tag

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def _legal(text: str) -> str:
    """The text with a space for each character that XML cannot hold, so that offsets stay as they are."""
    return _NOT_XML.sub(" ", text)


def timeml(name: str, created: str, text: str, tags: Iterable[Tag]) -> str:
    """A TimeML document in TempEval-3's layout. `created` is its ISO date, with or without a time."""
    root = Element("TimeML")
    SubElement(root, "DOCID").text = _legal(name)
    stamp = {"tid": "t0", "type": "TIME" if "T" in created else "DATE", "value": created}
    SubElement(SubElement(root, "DCT"), "TIMEX3", stamp, functionInDocument="CREATION_TIME").text = created
    body, text = SubElement(root, "TEXT"), _legal(text)
    body.text = text
    last, done = None, 0
    for number, tag in enumerate(tags, 1):
        if last is None:
            body.text = text[: tag.start]
        else:
            last.tail = text[done : tag.start]
        attributes = {"tid": f"t{number}", "type": tag.type, "value": tag.value} | ({"mod": tag.mod} if tag.mod else {})
        last, done = SubElement(body, "TIMEX3", attributes), tag.end
        last.text = text[tag.start : tag.end]
    if last is not None:
        last.tail = text[done:]
    return tostring(root, encoding="unicode")
