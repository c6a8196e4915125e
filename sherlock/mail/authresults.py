"""The Authentication-Results header (RFC 8601), and Microsoft's dialect of it, which names no server."""

import re
from dataclasses import dataclass

_TOKEN = re.compile(r'\\.|[()";]|[^\\()";]+|\\', re.S)
_PAIR = re.compile(r"(?<!\S)([\w.-]+)(?:/\d+)? ?= ?(\S*)")


@dataclass(frozen=True, slots=True)
class Result:
    """One check, such as `dkim=pass header.d=example.com`, in lower case."""

    method: str
    outcome: str
    properties: dict[str, str]

    def domain(self, *names: str) -> str:
        """The domain in the first of these properties that is present, or an empty string."""
        return next((self.properties[name].rpartition("@")[2] for name in names if name in self.properties), "")


def parse_results(header: str) -> tuple[str, list[Result]]:
    """The server's id, which is empty if the header has none, and its results."""
    clauses = _clauses(header.lower())
    server = "" if "=" in clauses[0] else next(iter(clauses[0].split()), "")
    pairs = filter(None, map(_PAIR.findall, clauses))
    return server, [Result(method, outcome, dict(reversed(rest))) for (method, outcome), *rest in pairs]


def _clauses(header: str) -> list[str]:
    """Split at semicolons. Senders choose some of the words in comments and quotes, so these can form no result."""
    clauses: list[list[str]] = [[]]
    comments, quoted = 0, False
    for token in _TOKEN.findall(header):
        if token == '"' and not comments:
            quoted = not quoted
        elif quoted:
            clauses[-1].append("_".join(token.split()))
        elif token == "(":
            comments += 1
        elif comments:
            comments -= token == ")"
            clauses[-1].append("" if comments else " ")
        elif token == ";":
            clauses.append([])
        else:
            clauses[-1].append(token)
    return [" ".join("".join(clause).split()) for clause in clauses]
