"""Turns an expression into a deterministic automaton, by the subset construction.

A state is a set of threads, and a thread is what is left of the expression. Threads that read
the same labels stand for the same reading, so they meet the same parameters, though not always
at the same moment: an edge carries those that all its threads have met, and the rest wait.
"""

from collections import Counter
from collections.abc import Iterator
from functools import reduce
from operator import and_
from typing import Any, NamedTuple

from modelcc.errors import ModelError
from modelcc.grammar import expressions as x
from modelcc.grammar.automata import trimmed
from modelcc.grammar.data import FINAL, START, Edge, Step
from modelcc.grammar.empty_places import with_one_place_each
from modelcc.model.records import Parameter

MOST_STATES = 100_000

_END_CONSUMING, _END_SILENT, _END_SPACED = x.Expression(), x.Expression(), x.Expression()
_ACCEPT = (Step.NOTHING, 0, -1, None, "", 0)


class _Thread(NamedTuple):
    rest: tuple[x.Expression, ...]
    skippings: tuple[int, ...]  # Of the `Spaced` parts that are open, outermost first.
    entered: int = 1  # How many of those have a token already; the last of them owns the next gap.
    counts: frozenset[tuple[x.Count, int]] = frozenset()
    hungry: bool = False  # Inside a `Consuming` that has no text yet.
    silent: int = 0
    waiting: tuple[Parameter, ...] = ()
    gap: int = -1


_Label = tuple[Step, int, int, Any, str, int]
_Moves = dict[_Label, list[_Thread]]


def determinize(expression: x.Expression, skipping: int, where: str) -> list[Edge]:
    """The edges of the automaton. It accepts through edges that read nothing."""
    states: list[_Moves] = [_moves([_Thread((expression,), (skipping,))]), {}]
    numbers: dict[frozenset[tuple[_Label, _Thread]], int] = {}
    edges: list[Edge] = []
    for source, moves in enumerate(states, START):
        for label, threads in moves.items():
            step, symbol, slot, value, member, gap = label
            if label is _ACCEPT:
                edges.append(Edge(source, FINAL, parameters=threads[0].waiting))
                continue
            shared = tuple(reduce(and_, [Counter(t.waiting) for t in threads]).elements())
            following = _moves([_without(thread, shared) for thread in threads])
            key = frozenset((key, t) for key, group in following.items() for t in group)
            target = numbers.setdefault(key, len(states))
            if target == len(states):
                states.append(following)
            edges.append(Edge(source, target, step, symbol, gap, slot, value, shared, member))
        if len(states) > MOST_STATES:
            problem = f"its members can be arranged in more than {MOST_STATES:,} states"
            raise ModelError(where, problem, "lower its repeat bounds, or let fewer members float")
    return list(with_one_place_each(trimmed(edges)))


def _without(thread: _Thread, parameters: tuple[Parameter, ...]) -> _Thread:
    """Threads that differ in their optional delimiters could pile up even shares for ever."""
    if not thread.waiting:
        return thread
    left = (Counter(thread.waiting) - Counter(parameters)).elements()
    return thread._replace(waiting=tuple(p for p in left if p.cls is not object))


def _moves(threads: list[_Thread]) -> _Moves:
    """Runs threads up to their next label, and groups what follows by that label."""
    moves: _Moves = {}
    seen: set[_Thread] = set()
    stack = threads[::-1]
    while stack:
        thread = stack.pop()
        if thread in seen:
            continue
        seen.add(thread)
        if not thread.rest:
            moves.setdefault(_ACCEPT, []).append(thread)
        elif isinstance(thread.rest[0], x.Read):
            for label, following in _read(thread.rest[0], thread):
                moves.setdefault(label, []).append(following)
        else:
            stack += reversed(_expand(thread.rest[0], thread.rest[1:], thread))
    return moves


def _read(read: x.Read, thread: _Thread) -> Iterator[tuple[_Label, _Thread]]:
    if read.step > Step.RULE:
        yield (*read.label, 0), thread._replace(rest=thread.rest[1:])
    elif not thread.silent:
        gap, entered = thread.skippings[thread.entered - 1], len(thread.skippings)
        yield (
            (*read.label, gap if thread.gap < 0 else thread.gap),
            thread._replace(rest=thread.rest[1:], entered=entered, hungry=False, gap=-1),
        )


def _expand(node: x.Expression, rest: tuple[x.Expression, ...], thread: _Thread) -> list[_Thread]:
    go = thread._replace
    match node:
        case x.Sequence():
            return [go(rest=node.parts + rest)]
        case x.Choice():
            return [go(rest=(option, *rest)) for option in node.options]
        case x.Loop():
            return [go(rest=(node.body, node, *rest)), go(rest=rest)]
        case x.Gap():
            return [go(rest=rest, gap=node.skipping)]
        case x.Weigh():
            return [go(rest=rest, waiting=(*thread.waiting, node.parameter))]
        case x.Consuming():
            return [go(rest=(node.body, _END_CONSUMING, *rest), hungry=True)]
        case x.Silent():
            return [go(rest=(node.body, _END_SILENT, *rest), silent=thread.silent + 1)]
        case x.Spaced():
            skippings = (*thread.skippings, node.skipping)
            return [go(rest=(node.body, _END_SPACED, *rest), skippings=skippings)]
        case x.Count():
            return _count(node, rest, thread)
        case x.Close():
            return _close(node, rest, thread)
    if node is _END_CONSUMING:
        return [] if thread.hungry else [go(rest=rest)]
    if node is _END_SILENT:
        return [go(rest=rest, silent=thread.silent - 1)]
    outer = thread.skippings[:-1]
    return [go(rest=rest, skippings=outer, entered=min(thread.entered, len(outer)))]


def _count(node: x.Count, rest: tuple[x.Expression, ...], thread: _Thread) -> list[_Thread]:
    counts = dict(thread.counts)
    before, enough = counts.get(node, 0), max(node.minimum, 1)
    if before == node.maximum:
        return []
    counts[node] = min(before + 1, node.maximum or enough)
    rest = (node.more, *rest) if before >= enough else rest
    return [thread._replace(rest=rest, counts=frozenset(counts.items()))]


def _close(node: x.Close, rest: tuple[x.Expression, ...], thread: _Thread) -> list[_Thread]:
    counts = dict(thread.counts)
    count = counts.pop(node.count, 0)
    if count == 0:
        rest = (node.none, *rest)
    elif count < node.count.minimum:
        return []
    else:
        rest = (node.some, *rest) if count == node.count.maximum else (node.stop, node.some, *rest)
    return [thread._replace(rest=rest, counts=frozenset(counts.items()))]
