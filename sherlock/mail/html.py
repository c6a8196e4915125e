"""HTML mail as plain text: lists keep their marks, table rows their line, and quotations get `>`."""

import re
from dataclasses import dataclass, field

from selectolax.lexbor import LexborHTMLParser, LexborNode

from sherlock.mail import limits

_UNSEEN = {"head", "style", "script", "template", "title", "s", "strike", "del", "-comment"}
_UNSEEN_STYLE = re.compile(r"display\s*:\s*none|line-through", re.I)
_INDENT_STYLE = re.compile(r"border\s*:\s*(?:none|0)\b(?!.*border-left)", re.I | re.S)
_KEEPS_LINES_STYLE = re.compile(r"white-space\s*:\s*pre", re.I)
_PARAGRAPHS = {"p", "h1", "h2", "h3", "h4", "h5", "h6", "table", "hr"}
_BLOCKS = _PARAGRAPHS | {"div", "li", "ul", "ol", "dl", "dt", "dd", "tr", "td", "th", "pre", "blockquote", "section"}
_INLINE_DATA = re.compile(r"data:[\w/+.-]+;base64,[\w+/=\s]+")
_DEEPEST_QUOTE = 20


def html_to_text(html: str) -> str:
    """The text that a reader would see. Hidden and struck-out words are left out."""
    html = _INLINE_DATA.sub("", html)
    limits.enforce(len(html), limits.MAX_HTML_CHARACTERS, "characters of HTML")
    limits.enforce(html.count("<"), limits.MAX_HTML_TAGS, "HTML tags")
    page = _Page()
    body = LexborHTMLParser(html).body
    pending = [(body, True)] if body else []
    while pending:  # A loop, since threads nest deeper than Python recurses.
        node, entering = pending.pop()
        if not entering:
            page.leave(node)
        elif node.tag == "-text":
            page.write(node.text_content or "")
        elif node.tag not in _UNSEEN and node.is_element_node and not _UNSEEN_STYLE.search(_attribute(node, "style")):
            page.enter(node)
            pending.append((node, False))
            pending.extend((child, True) for child in reversed(list(node.iter(include_text=True))))
    page.end_line()
    return "\n".join(page.lines).strip("\n")


@dataclass(slots=True)
class _Page:
    """The lines so far, and the elements that are open."""

    lines: list[str] = field(default_factory=list)
    words: list[str] = field(default_factory=list)
    bullet: str = ""
    quotes: int = 0
    verbatim: int = 0
    numbers: list[int | None] = field(default_factory=list)
    rows: list[list[int]] = field(default_factory=list)

    def write(self, text: str) -> None:
        first, *rest = text.split("\n") if self.verbatim else [text]
        self.words.append(first)
        for line in rest:
            self.end_line(even_empty=True)
            self.words.append(line)

    def end_line(self, *, even_empty: bool = False) -> None:
        text = " ".join("".join(self.words).replace("\u200b", "").split())
        self.words.clear()
        if text:
            text, self.bullet = self.bullet + text, ""
        if text or even_empty:
            self.lines.append(self._marks() + ("-- " if text == "--" else text))

    def enter(self, node: LexborNode) -> None:
        tag = node.tag
        if tag in _BLOCKS or tag == "br":
            self.end_line(even_empty=tag == "br")
        self._nest(node, 1)
        if tag in ("ul", "ol"):
            self.numbers.append(0 if tag == "ol" else None)
        elif tag == "li":
            self.bullet = "- "
            if self.numbers and (number := self.numbers[-1]) is not None:
                self.numbers[-1], self.bullet = number + 1, f"{number + 1}. "
        elif tag == "tr":
            self.rows.append([])
        elif tag in ("td", "th") and self.rows:
            self.rows[-1].append(len(self.lines))

    def leave(self, node: LexborNode) -> None:
        tag = node.tag
        if tag in _BLOCKS:
            # Outlook makes each line a paragraph, and a blank line a paragraph that holds a no-break space.
            is_line = tag == "p" and _attribute(node, "class").lower().startswith(("mso", "x_mso"))
            self.end_line(even_empty="\xa0" in "".join(self.words))
            if tag in _PARAGRAPHS and not is_line and self.lines and self.lines[-1].strip("> "):
                self.end_line(even_empty=True)
        self._nest(node, -1)
        if tag in ("ul", "ol"):
            self.numbers.pop()
        elif tag == "li":
            self.bullet = ""
        elif tag == "tr":
            self._join_row(self.rows.pop())

    def _nest(self, node: LexborNode, step: int) -> None:
        style = _attribute(node, "style")
        # Gmail's indent button makes a blockquote with no border.
        if node.tag == "blockquote" and (_attribute(node, "type") == "cite" or not _INDENT_STYLE.search(style[:500])):
            self.quotes += step
        if node.tag == "pre" or _KEEPS_LINES_STYLE.search(style):
            self.verbatim += step

    def _marks(self) -> str:
        return "> " * min(self.quotes, _DEEPEST_QUOTE)

    def _join_row(self, starts: list[int]) -> None:
        """Put a row of short cells on one line. Longer cells are page layout, and keep their lines."""
        if not starts or len(self.lines) - starts[0] > 3 * len(starts):
            return
        cells = [line.removeprefix(self._marks()) for line in self.lines[starts[0] :] if line.strip("> ")]
        if len(cells) <= len(starts):
            self.lines[starts[0] :] = [self._marks() + "\t".join(cells)] if cells else []


def _attribute(node: LexborNode, name: str) -> str:
    return node.attributes.get(name) or ""
