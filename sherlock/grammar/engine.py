"""Matches rules against tokens: a memoised top-down parser over one trie of patterns per category.

A pattern is a list of elements parted by spaces:

    of|in       one of these words
    {am|pm}     one of these words, which is passed to the rule's function (for a shape such as #:#, its text is)
    <clock>     a match of another category, or a word of a table, whose value is passed
    the?        any of the above, optional; one that is missing is passed as None

A rule's function may decline by returning None. Of two matches with the same extent the rule listed first wins.
"""

from collections.abc import Callable, Collection, Iterable, Mapping
from itertools import product
from typing import Any, NamedTuple

from sherlock.grammar.tokens import SHAPES, Tokens
from sherlock.grammar.tree import UNPLACED, Node

Guard = Callable[[Tokens, int, int], bool]
MAX_DEPTH = 24  # of nested categories, which keeps "the day after the day after ..." linear


def _same(value: Any) -> Any:
    return value


class Rule(NamedTuple):
    """A named pattern that yields a value of `category`, where the tokens around it pass `guard`."""

    category: str
    name: str
    pattern: str
    build: Callable[..., Any] = _same
    guard: Guard | None = None


class Match(NamedTuple):
    """A rule's value for the tokens from `start` up to `end`."""

    start: int
    end: int
    value: Any
    rule: str
    children: tuple["Match", ...]


class _Edge(NamedTuple):
    """A step in a trie: over a `category`, or over one token, which is `kept` or looked up in `table`."""

    state: "_State"
    category: str | None
    table: Mapping[str, Any] | None
    kept: bool


class _State:
    __slots__ = ("children", "edges", "rules")

    def __init__(self) -> None:
        self.children: dict[str, _State] = {}
        self.edges: dict[str, list[_Edge]] = {}
        self.rules: list[tuple[int, Rule, tuple[int, ...]]] = []


class Grammar:
    """Rules, and the word tables that they name, arranged for matching."""

    def __init__(self, rules: Iterable[Rule], tables: Mapping[str, Mapping[str, Any]]) -> None:
        self.tables = tables
        self.roots: dict[str, _State] = {}
        self._openers: dict[str, Collection[str]] = {}
        elements: set[str] = set()
        for order, rule in enumerate(rules):
            elements.update(self._add(order, rule))
        self.vocabulary = frozenset().union(*(self.openers(e) for e in elements if e[1:-1] not in self.roots))

    def _add(self, order: int, rule: Rule) -> list[str]:
        written = rule.pattern.split()
        elements = [element.removesuffix("?") for element in written]
        root = self.roots.setdefault(rule.category, _State())
        for present in product(*((True, False) if element[-1] == "?" else (True,) for element in written)):
            state, gaps, passed = root, [], 0
            for element, here in zip(elements, present, strict=True):
                if here:
                    state = state.children.get(element) or state.children.setdefault(element, _State())
                if element[0] in "<{":
                    if not here:
                        gaps.append(passed)
                    passed += 1
            state.rules.append((order, rule, tuple(gaps)))
        return elements

    def openers(self, element: str) -> Collection[str]:
        """The token keys that an element can start with."""
        if element not in self._openers:
            name = element[1:-1]
            if element[0] != "<":
                self._openers[element] = frozenset(element.strip("{}").split("|"))
            elif name in self.tables:
                self._openers[element] = self.tables[name]
            else:
                self._openers[element] = frozenset().union(*map(self.openers, self.roots[name].children))
        return self._openers[element]

    def edges(self, state: _State, key: str) -> list[_Edge]:
        """The steps from a state that a token could begin, worked out once."""
        edges = []
        for element, child in state.children.items():
            if key in self.openers(element):
                name = element[1:-1] if element[0] == "<" else ""
                edges.append(_Edge(child, name if name in self.roots else None, self.tables.get(name), "{" in element))
        state.edges[key] = edges
        return edges


class Parser:
    """The matches of one grammar in one text."""

    def __init__(self, grammar: Grammar, tokens: Tokens) -> None:
        self.grammar = grammar
        self.tokens = tokens
        self._memo: dict[tuple[str, int], list[Match]] = {}
        self._depth = 0

    def matches(self, category: str, start: int) -> list[Match]:
        """The best match of a category for each extent that begins at a token."""
        known = self._memo.get((category, start))
        if known is not None:
            return known
        if self._depth >= MAX_DEPTH:
            return []
        found: dict[int, tuple[int, Match]] = {}
        self._depth += 1
        self._walk(self.grammar.roots[category], start, start, (), (), found)
        self._depth -= 1
        result = self._memo[category, start] = [match for _, match in found.values()] if found else []
        return result

    def longest(self, category: str, start: int) -> Match | None:
        """The longest match of a category that begins at a token."""
        found = self.matches(category, start)
        return max(found, key=lambda match: match.end) if found else None

    def forget(self) -> None:
        """Drop the memo, once matching has moved past it."""
        self._memo.clear()

    def _walk(
        self,
        state: _State,
        start: int,
        at: int,
        values: tuple[Any, ...],
        children: tuple[Match, ...],
        found: dict[int, tuple[int, Match]],
    ) -> None:
        tokens = self.tokens
        for order, rule, gaps in state.rules:
            if (at in found and found[at][0] < order) or (rule.guard and not rule.guard(tokens, start, at)):
                continue
            arguments = values
            for gap in gaps:
                arguments = (*arguments[:gap], None, *arguments[gap:])
            value = rule.build(*arguments)
            if value is not None:
                if isinstance(value, Node) and value.span is UNPLACED:
                    object.__setattr__(value, "span", tokens.span(start, at))
                found[at] = order, Match(start, at, value, rule.name, children)
        if not state.children:
            return
        key = tokens.keys[at]
        kept_word = tokens.words[at] if key in SHAPES else key
        edges = state.edges.get(key)
        for child, category, table, kept in self.grammar.edges(state, key) if edges is None else edges:
            if category:
                for match in self.matches(category, at):
                    self._walk(child, start, match.end, (*values, match.value), (*children, match), found)
            elif table:
                self._walk(child, start, at + 1, (*values, table[key]), children, found)
            else:
                self._walk(child, start, at + 1, (*values, kept_word) if kept else values, children, found)
