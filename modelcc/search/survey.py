"""What each island may declare and refer to, whichever way it is read.

That shows the names that no reading can resolve, and the islands that share an uncertain key.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from modelcc.errors import ParseError
from modelcc.grammar.data import Action
from modelcc.model.records import Written
from modelcc.model.tree import span_of
from modelcc.search.groups import Groups
from modelcc.search.inquiry import Inquiry
from modelcc.search.islands import Island, Skeleton
from modelcc.search.keys import KeyReader, Way
from modelcc.semantics import faults
from modelcc.semantics.drafts import Site
from modelcc.semantics.scopes import Scope, declared_key, key_of, parts_of


class _Use(NamedTuple):
    """A reference in an island. `name` is `None` if its text has several readings."""

    island: int
    link: int
    written: Written
    name: Any


class Survey:
    """Everything outside the islands is taken from the best tree.

    Attributes:
        dead_links: Those that finish a name which nothing can declare.
        shares_scope: Whether an island may open a shared scope. Then its names are not its own,
            and all that is worked out here is void.
    """

    def __init__(self, inquiry: Inquiry, skeleton: Skeleton, keys: KeyReader, reaches: Any) -> None:
        self._store, self._semantics = inquiry.parse.store, inquiry.semantics
        self._offset, self._skeleton, self._keys = inquiry.parse.window.start, skeleton, keys
        self._reaches = reaches
        self._draft = inquiry.draft(skeleton.root)
        self.groups = Groups(len(skeleton.islands))
        self.dead_links: dict[int, _Use] = {}
        self.shares_scope = False
        self._declared: dict[Any, dict[Scope, dict[type, set[int]]]] = defaultdict(dict)
        self._by_family: dict[type, set[int]] = defaultdict(set)
        self._unclear: set[type] = set()  # Families with a key that cannot be told in advance.
        self._instances: dict[Any, set[int]] = defaultdict(set)
        self._implicit: dict[Any, set[int]] = defaultdict(set)
        self._uses: list[_Use] = []
        self._joined: dict[Any, int | None] = {}
        self._at_offset: dict[int, int] = {}
        self._scopes = self._certain_scopes()
        for number, island in enumerate(skeleton.islands):
            self._read_island(number, island)
        self._read_best_tree()
        self._connect()

    def island_for(self, site: Site) -> int | None:
        """An island of the group that decides a reference's candidates from afar."""
        if site.name is not None:
            return self._at_offset.get(self._extent(site.name)[0])
        reference = site.member.reference
        assert reference is not None
        return self._joined.get(reference.targets) if reference.implicit else None

    def _extent(self, name: Any) -> tuple[int, int]:
        place = span_of(name)
        assert place is not None
        return place.start - self._offset, place.end - self._offset

    def _certain_scopes(self) -> list[Scope]:
        """For each island, the innermost scope that it is in however it is read."""
        scopes = [self._draft.resolver.top] * len(self._skeleton.islands)
        for owner, scope in self._draft.resolver.scopes.items():
            start, end = self._draft.outline.entry(owner)[2:] if owner >= 0 else (0, 0)
            if owner >= 0 and not self._skeleton.around(start, end):
                for island in self._skeleton.overlapping(start, end):
                    scopes[island] = scope
        return scopes

    def _links(self, island: Island) -> Iterator[tuple[int, Way]]:
        stack, seen = [island.top], {island.top, island.bottom}
        while stack:
            for way in self._store.ways(node := stack.pop()):
                yield node, way
                stack += [part for part in way[2:] if part not in seen]
                seen.update(way[2:])

    def _read_island(self, number: int, island: Island) -> None:
        for node, way in self._links(island):
            record = self._store.tables.records[way[1]]
            if record.action != Action.BUILD or (node == island.top and island.bottom):
                continue
            role = self._semantics.roles[record.element]
            cls = role.definition.cls
            if isinstance(cls, Written):
                if not cls.is_part:
                    self._uses.append(_Use(number, way[0], cls, self._keys.name(node, way)))
            else:
                self._note(number, role, self._keys.keys(way) if role.keys else None)

    def _read_best_tree(self) -> None:
        """An element can have just the text of an island and still be outside it."""
        for index, element in enumerate(self._draft.outline.elements):
            number, _, start, end = self._draft.outline.entry(index)
            role = self._semantics.roles[number]
            for island in self._skeleton.around(start, end) if role.keys or role.kinds else ():
                self._note(island, role, {declared_key(role.keys, element)} if role.keys else None)

    def _note(self, island: int, role: Any, keys: set[Any] | None) -> None:
        waits = any(not check.is_local or check in self._reaches for check in role.checks)
        if waits or role.keys or any(checks for _, checks in role.references):
            self.groups.join([island])
        self.shares_scope |= role.is_shared
        for kind in role.kinds:
            self._instances[kind].add(island)
        for member, _ in role.references:
            if member.reference.implicit:
                self._implicit[member.reference.targets].add(island)
        if role.keys:
            self._by_family[role.keys.family].add(island)
            if keys is None:
                self._unclear.add(role.keys.family)
            for key in keys or ():
                by_scope = self._declared[role.keys.family, key]
                by_class = by_scope.setdefault(self._scopes[island], {})
                by_class.setdefault(role.definition.cls, set()).add(island)

    def _connect(self) -> None:
        for family in self._unclear:
            self.groups.join(self._by_family[family])
        for (family, key), by_scope in self._declared.items():
            if key is not None and family not in self._unclear:
                for by_class in by_scope.values():
                    self.groups.join(set().union(*by_class.values()))
        for use in self._uses:
            self._connect_use(use)
        for site in self._draft.sites:
            self._connect_site(site)
        for kind, islands in self._implicit.items():
            holders = self._instances[kind]
            self._joined[kind] = self.groups.join(islands | holders if holders else ())
            for island in islands:
                self.groups.join([island])

    def _connect_site(self, site: Site) -> None:
        """A reference outside the islands may still depend on what they declare."""
        reference = site.member.reference
        if site.name is not None and not self._skeleton.around(*self._extent(site.name)):
            declarers = self._declarers(site.name, self._draft.scope_of[site.owner])
            if (island := self.groups.join(declarers)) is not None:
                self._at_offset[self._extent(site.name)[0]] = island
        elif reference and reference.implicit:
            self._implicit.setdefault(reference.targets, set())

    def _connect_use(self, use: _Use) -> None:
        if use.name is None:
            families = [keys.family for keys in use.written.families] or list(self._by_family)
            declared = [family for family in families if family in self._by_family]
            self.groups.join([use.island, *map(self._any_declarer, declared)])
            return
        scope = self._scopes[use.island]
        declarers = self._declarers(use.name, scope)
        found = self._draft.resolver.find(use.name, scope)
        if declarers or len(found) != 1:
            self.groups.join([use.island, *declarers])
        if not declarers and not found:
            self.dead_links[use.link] = use

    def _any_declarer(self, family: type) -> int:
        if family not in self._joined:
            self._joined[family] = self.groups.join(self._by_family[family])
        return self._joined[family]  # type: ignore[return-value]

    def _declarers(self, name: Any, scope: Scope) -> list[int]:
        """An island of each group that may declare a name, or a part of a path in any scope."""
        is_path = name.written.is_path
        found = []
        for part in parts_of(name):
            for keys in part.written.families:
                if keys.family in self._unclear:
                    found.append(self._any_declarer(keys.family))
                by_scope = self._declared.get((keys.family, key_of(keys, part.values)), {})
                for around in by_scope if is_path or not by_scope else scope.visible():
                    for cls, islands in by_scope.get(around, {}).items():
                        if issubclass(cls, part.written.targets):
                            found.append(next(iter(islands)))
        return found

    def error(self) -> ParseError:
        """For when the dead links leave no reading: a name in the first island that has none."""
        by_island = defaultdict(list)
        for use in self.dead_links.values():
            by_island[use.island].append(use)
        uses = next(by_island[n] for n in sorted(by_island) if not self._is_readable(n))
        errors = [(use, self._error_for(use)) for use in reversed(uses)]
        return max(errors, key=lambda pair: self._suspicion(*pair))[1]

    def _error_for(self, use: _Use) -> ParseError:
        resolver = self._draft.resolver
        resolver.find(use.name, self._scopes[use.island])
        return faults.unknown_name(resolver, *resolver.missing)

    def _suspicion(self, use: _Use, error: ParseError) -> tuple[bool, bool, int]:
        """The higher, the likelier that this is the name which the writer got wrong."""
        return not self._is_anything(use), "did you mean" in error.problem, error.offset

    def _is_anything(self, use: _Use) -> bool:
        """Whether a name is that of some other kind of element, and so not likely misspelt."""
        keys = [key_of(keys, use.name.values) for keys in use.written.families]
        tables = [
            table for scope in self._scopes[use.island].visible() for table in scope.names.values()
        ]
        return any(key in table for key in keys for table in tables)

    def _is_readable(self, number: int) -> bool:
        island = self._skeleton.islands[number]
        links = [(node, way) for node, way in self._links(island) if way[0] not in self.dead_links]
        links.reverse()  # Parts first, so that most are settled in one round.
        tokens = (part for _, way in links for part in way[2:] if self._store.node(part)[0] < 0)
        alive = {island.bottom, *tokens}
        size = 0
        while size < len(alive):
            size = len(alive)
            alive.update(node for node, way in links if way[2] in alive and way[3] in alive)
        return island.top in alive
