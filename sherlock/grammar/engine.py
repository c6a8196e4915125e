"""Matches rules against tokens: a memoised top-down parser over one trie of patterns per category.

A pattern is a list of elements parted by spaces:

    of|in       one of these words
    {am|pm}     one of these words, which is passed to the rule's function (for a shape such as #:#, its text is)
    <clock>     a match of another category, or a word of a table, whose value is passed
    the?        any of the above, optional; one that is missing is passed as None

A rule's function may decline by returning None. Of two matches with the same extent the rule listed first wins.
"""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from itertools import pairwise, product
from operator import attrgetter
from typing import Any, NamedTuple

from sherlock.grammar.tokens import SHAPES, Tokens
from sherlock.grammar.tree import UNPLACED, Node

Guard = Callable[[Tokens, int, int], bool]
MAX_DEPTH = 24  # of nested categories, which keeps "the day after the day after ..." linear
MEMO_SIZE = 200
_END = attrgetter("end")
_ONE_STEP = (None,)


def _same(value: Any) -> Any:
    return value


class Rule(NamedTuple):
    """A named pattern that yields a value of `category`, where the tokens around it pass `guard`."""

    category: str
    name: str
    pattern: str
    build: Callable[..., Any] = _same
    guard: Guard | None = None


@dataclass(slots=True)
class Match:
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


class _Plan(NamedTuple):
    """What a state can do with the next two tokens: the steps worth trying, and how far a match could get."""

    edges: tuple[_Edge, ...]
    ends_on_first: bool
    takes_second: bool


_ONE_TOKEN, _DEAD_END = _Plan((), True, False), _Plan((), False, False)


class _State:
    __slots__ = ("children", "plans", "rules", "steps")

    def __init__(self) -> None:
        self.children: dict[str, _State] = {}
        self.rules: list[tuple[int, Rule, tuple[int, ...]]] = []
        self.steps: dict[str, list[_Edge]] = {}
        self.plans: dict[tuple[str, str], _Plan] = {}


class Grammar:
    """Rules, and the word tables that they name, arranged for matching."""

    def __init__(self, rules: Iterable[Rule], tables: Mapping[str, Mapping[str, Any]]) -> None:
        self.tables = tables
        self.roots: dict[str, _State] = {}
        self._openers: dict[str, Collection[str]] = {}
        elements: set[str] = set()
        for order, rule in enumerate(rules):
            elements.update(self._add(order, rule))
        self._terminals = [self.openers(e) for e in elements if e[0] != "<" or e[1:-1] in tables]
        self._likes: dict[str, str] = {}
        self._signatures: dict[tuple[bool, ...], str] = {}
        self.vocabulary = frozenset().union(*self._terminals)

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

    def like(self, key: str) -> str:
        """The first key seen that the same elements match. Such keys ("14", "16") share their plans."""
        if key not in self._likes:
            signature = tuple(key in words for words in self._terminals)
            self._likes[key] = self._signatures.setdefault(signature, key)
        return self._likes[key]

    def _steps(self, state: _State, key: str) -> list[_Edge]:
        if key not in state.steps:
            steps = []
            for element, child in state.children.items():
                if key in self.openers(element):
                    name = element[1:-1] if element[0] == "<" else ""
                    category = name if name in self.roots else None
                    steps.append(_Edge(child, category, self.tables.get(name), element[0] == "{"))
            state.steps[key] = steps
        return state.steps[key]

    def plan(self, state: _State, pair: tuple[str, str]) -> _Plan:
        """A state's plan for two keys, worked out once. Looking two tokens ahead spares most failed attempts."""
        if pair not in state.plans:
            edges, ends, continues = [], False, False
            for edge in self._steps(state, pair[0]):
                inner = self.plan(self.roots[edge.category], pair) if edge.category else _ONE_TOKEN
                here = inner.ends_on_first and bool(edge.state.rules)
                further = inner.takes_second or (inner.ends_on_first and bool(self._steps(edge.state, pair[1])))
                if here or further:
                    edges.append(edge)
                ends, continues = ends or here, continues or further
            state.plans[pair] = _Plan(tuple(edges), ends, continues) if edges else _DEAD_END
        return state.plans[pair]


class Parser:
    """The matches of one grammar in one text."""

    def __init__(self, grammar: Grammar, tokens: Tokens) -> None:
        self.grammar = grammar
        self.tokens = tokens
        self._memo: dict[tuple[str, int], Collection[Match]] = {}
        self._depth = 0
        likes = {key: grammar.like(key) for key in set(tokens.keys)}
        keys = [*map(likes.__getitem__, tokens.keys), likes[""]]
        self._pairs = list(pairwise(keys))

    def starts(self, category: str) -> list[int]:
        """The tokens at which a match of a category could begin."""
        root, plan = self.grammar.roots[category], self.grammar.plan
        known = root.plans.get
        return [i for i, pair in enumerate(self._pairs) if (known(pair) or plan(root, pair)) is not _DEAD_END]

    def matches(self, category: str, start: int) -> Collection[Match]:
        """The best match of a category for each extent that begins at a token."""
        known = self._memo.get((category, start))
        if known is None:
            found: dict[int, Match] = {}
            if self._depth < MAX_DEPTH:
                self._depth += 1
                self._walk(self.grammar.roots[category], start, start, (), (), found, {})
                self._depth -= 1
            known = self._memo[category, start] = found.values()
        return known

    def longest(self, category: str, start: int) -> Match | None:
        """The longest match of a category that begins at a token."""
        if self.grammar.plan(self.grammar.roots[category], self._pairs[start]) is _DEAD_END:
            return None
        return max(self.matches(category, start), key=_END, default=None)

    def forget(self) -> None:
        """Drop the memo once it is large; matching has moved past most of it."""
        if len(self._memo) > MEMO_SIZE:
            self._memo.clear()

    def _walk(
        self,
        state: _State,
        start: int,
        at: int,
        values: tuple[Any, ...],
        children: tuple[Match, ...],
        found: dict[int, Match],
        orders: dict[int, int],
    ) -> None:
        """Take every step that the token at `at` allows, and apply the rules that end there."""
        tokens, pairs, memo = self.tokens, self._pairs, self._memo
        pair = pairs[at]
        for child, category, table, kept in (state.plans.get(pair) or self.grammar.plan(state, pair)).edges:
            if category:
                known = memo.get((category, at))
                steps: Iterable[Match | None] = self.matches(category, at) if known is None else known
            else:
                steps = _ONE_STEP
            for match in steps:
                if match:
                    end, passed, used = match.end, (*values, match.value), (*children, match)
                elif table or kept:
                    key = tokens.keys[at]
                    value = table[key] if table else tokens.words[at] if key in SHAPES else key
                    end, passed, used = at + 1, (*values, value), children
                else:
                    end, passed, used = at + 1, values, children
                for order, rule, gaps in child.rules:
                    if orders.get(end, order) < order or (rule.guard and not rule.guard(tokens, start, end)):
                        continue
                    if match and at == start and rule.build is _same:
                        found[end], orders[end] = match, order
                    elif (value := self._build(rule, passed, gaps, start, end)) is not None:
                        found[end], orders[end] = Match(start, end, value, rule.name, used), order
                if child.children and child.plans.get(pairs[end]) is not _DEAD_END:
                    self._walk(child, start, end, passed, used, found, orders)

    def _build(self, rule: Rule, values: tuple[Any, ...], gaps: tuple[int, ...], start: int, end: int) -> Any:
        for gap in gaps:
            values = (*values[:gap], None, *values[gap:])
        value = rule.build(*values)
        if isinstance(value, Node) and value.span is UNPLACED:
            object.__setattr__(value, "span", self.tokens.span(start, end))
        return value
