"""Which islands have to be searched together."""

from collections.abc import Hashable, Iterable

_UNSEEN = -1


class Partition:
    """Disjoint sets of the numbers below a size."""

    def __init__(self, size: int) -> None:
        self._parents = list(range(size))

    def find(self, member: int) -> int:
        parents = self._parents
        while parents[member] != member:
            parents[member] = member = parents[parents[member]]
        return member

    def unite(self, first: int, second: int) -> bool:
        """Says whether they were apart."""
        first, second = sorted((self.find(first), self.find(second)))
        self._parents[second] = first
        return first != second


class Groups:
    """An island that no hook or reference depends on is in no group, and needs no search."""

    def __init__(self, size: int) -> None:
        self._partition = Partition(size)
        self._is_searched = [False] * size
        self._homes: dict[Hashable, int | None] = {}
        self.changes = 0

    def join(self, islands: Iterable[int]) -> int | None:
        """Puts these in one group, and returns one of them."""
        first = None
        for island in islands:
            first = island if first is None else first
            self.changes += self._partition.unite(first, island) or not self._is_searched[island]
            self._is_searched[island] = True
        return first

    def settle(self, sites: Iterable[Hashable], island: int | None) -> int | None:
        """An island of the group that decides some references together, if they need one.

        A hook that only some trees have can reach a reference that all have. That reference has to
        be decided with the hook's group in every tree, or it would count twice in some, or never.
        """
        homes = {site: self._homes.get(site, _UNSEEN) for site in sites}
        earlier = [home for home in (island, *homes.values()) if home not in (None, _UNSEEN)]
        island = self.join(earlier)
        self.changes += island is not None and None in homes.values()
        self._homes |= dict.fromkeys(homes, island)
        return island

    def of(self, island: int) -> int:
        return self._partition.find(island)

    def members(self) -> dict[int, list[int]]:
        groups: dict[int, list[int]] = {}
        for island, is_searched in enumerate(self._is_searched):
            if is_searched:
                groups.setdefault(self.of(island), []).append(island)
        return groups

    def free(self) -> list[int]:
        return [island for island, is_searched in enumerate(self._is_searched) if not is_searched]
