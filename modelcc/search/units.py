"""Divides the references and hooks of one tree into units that can be decided apart.

A hook depends on all that it could read: its element, what that refers to, and so on. Hooks that
can reach the same open choice are one unit, with the references that they can reach.
"""

from collections import defaultdict
from collections.abc import Callable

from attrs import Factory, define

from modelcc.model.tree import span_of
from modelcc.search.groups import Partition
from modelcc.search.islands import Skeleton
from modelcc.semantics.context import PARENT, WHOLE
from modelcc.semantics.drafts import Draft, Site
from modelcc.semantics.faults import Fault


@define
class Unit:
    """`calls` are elements with hooks to run, children first. `islands` are those it depends on."""

    islands: list[range] = Factory(list)
    sites: list[Site] = Factory(list)
    calls: list[int] = Factory(list)
    fault: Fault | None = None


def units_of(draft: Draft, skeleton: Skeleton, afar: Callable[[Site], int | None]) -> list[Unit]:
    """`afar` gives an island that decides a reference's candidates from elsewhere in the text."""
    return _Division(draft, skeleton, afar).units()


class _Division:
    """Vertices are the elements, and after them the sites."""

    def __init__(
        self, draft: Draft, skeleton: Skeleton, afar: Callable[[Site], int | None]
    ) -> None:
        self._draft, self._skeleton, self._afar = draft, skeleton, afar
        self._entries = [draft.outline.entry(index) for index in range(draft.outline.count)]
        self._first_site = len(self._entries)
        self._partition = Partition(self._first_site + len(draft.sites))
        self._islands: dict[int, list[range]] = {
            self._first_site + number: self._of_site(site)
            for number, site in enumerate(draft.sites)
        }

    def units(self) -> list[Unit]:
        draft, found = self._draft, defaultdict[int, Unit](Unit)
        calls = [index for index in draft.outline.children_first() if draft.has_calls(index)]
        if calls:
            self._entangle(calls)
        for vertex, site in enumerate(draft.sites, self._first_site):
            if site.checks or len(site.candidates) != 1:
                unit = found[self._partition.find(vertex)]
                unit.sites.append(site)
                unit.fault = unit.fault or site.fault
        for index in calls:
            found[self._partition.find(index)].calls.append(index)
        for vertex, islands in self._islands.items():
            if (unit_number := self._partition.find(vertex)) in found:
                found[unit_number].islands += islands
        return [*map(self._clash, draft.clashes), *found.values()]

    def _clash(self, pair: tuple[int, int]) -> Unit:
        islands = [self._skeleton.around(*self._entries[index][2:]) for index in pair]
        return Unit(islands, fault=self._draft.clash(*pair))

    def _overlapping(self, index: int) -> range:
        return self._skeleton.overlapping(*self._entries[index][2:])

    def _reach(self, checks: tuple[object, ...]) -> int:
        reaches = self._draft.reaches or {}
        return max((reaches.get(check, 0) for check in checks), default=0)  # type: ignore[call-overload]

    def _of_site(self, site: Site) -> list[range]:
        if not self._skeleton.islands:
            return []
        place, offset = span_of(site.name), self._draft.span(0).start - self._entries[0][2]
        extent = self._entries[site.owner][2:]
        if place:
            extent = place.start - offset, place.end - offset
        islands = [self._skeleton.around(*extent)]
        if (island := self._afar(site)) is not None:
            islands.append(range(island, island + 1))
        if site.checks:
            reach, parent = self._reach(site.checks), max(self._entries[site.owner][1], 0)
            read = [site.owner, *(target for target in site.candidates if target >= 0)]
            read += [parent] if reach == PARENT else [0] if reach == WHOLE else []
            islands += map(self._overlapping, read)
        return islands

    def _entangle(self, calls: list[int]) -> None:
        successors, is_open = self._graph()
        stack, everything = [], None
        for index in calls:
            reach = self._reach(self._draft.roles[self._entries[index][0]].checks)
            for start in [index] if not reach else [index, max(self._entries[index][1], 0)]:
                if is_open[start]:
                    self._partition.unite(index, start)
                    stack.append(start)
            if reach == WHOLE:
                everything = index if everything is None else everything
                self._partition.unite(everything, index)
        if everything is not None:
            self._islands[everything] = [range(len(self._skeleton.islands))]
            for vertex in range(self._first_site, len(is_open)):
                self._partition.unite(everything, vertex)
        seen = set(stack)
        while stack:
            if (vertex := stack.pop()) < self._first_site:
                self._islands.setdefault(vertex, []).append(self._overlapping(vertex))
            for following in (found for found in successors[vertex] if is_open[found]):
                self._partition.unite(vertex, following)
                stack += [] if following in seen else [following]
                seen.add(following)

    def _graph(self) -> tuple[list[list[int]], list[bool]]:
        """What can be read from each vertex, and whether that leads to an open choice."""
        draft = self._draft
        successors: list[list[int]] = [[] for _ in self._entries]
        is_open = [bool(self._overlapping(index)) for index in range(self._first_site)]
        for index, (number, parent, _, _) in enumerate(self._entries):
            if parent >= 0 and not draft.roles[number].summaries:
                successors[parent].append(index)
        for vertex, site in enumerate(draft.sites, self._first_site):
            if site.member.is_read:
                successors[site.owner].append(vertex)
            successors.append([target for target in site.candidates if target >= 0])
            is_open.append(len(site.candidates) != 1 or any(self._islands[vertex]))
        predecessors = defaultdict(list)
        for vertex, targets in enumerate(successors):
            for target in targets:
                predecessors[target].append(vertex)
        stack = [vertex for vertex, found in enumerate(is_open) if found]
        while stack:
            for vertex in predecessors[stack.pop()]:
                if not is_open[vertex]:
                    is_open[vertex] = True
                    stack.append(vertex)
        return successors, is_open
