"""Lays a class's delimiters and members out as one expression."""

import re
from typing import Any, NamedTuple

from modelcc.grammar import expressions as x
from modelcc.grammar.data import NO_SLOT, Guard, Slot, Step
from modelcc.grammar.symbols import Block, FreeOrder, Symbols
from modelcc.model.annotations import LineEnd, Part, optional
from modelcc.model.records import (
    Collection,
    Constant,
    Definition,
    Delimited,
    Elements,
    Member,
    Parameter,
    Shape,
    Token,
    Union,
    is_indented,
    shapes_in,
    undelimited,
)


def slots_of(definition: Definition) -> tuple[Slot, ...]:
    """A slot for each member's single value, and one for each kind of container it may be."""
    slots: dict[Slot, None] = {}
    for member in definition.members:
        containers = [s.container for s in shapes_in(member.shape) if isinstance(s, Collection)]
        for container in [None, *containers]:
            slots[Slot(member.name, container)] = None
    return tuple(slots)


class _Float(NamedTuple):
    """A floating member: what is read at one of its places, and once all of them are past."""

    places: tuple[str, ...]
    policy: str
    piece: x.Expression
    close: x.Expression


def _any_of(floats: list[_Float]) -> x.Expression:
    return x.Loop(x.Choice(*(found.piece for found in floats))) if floats else x.NOTHING


def _some_of(floats: list[_Float]) -> x.Expression:
    return x.Consuming(_any_of(floats))


def _at(floats: list[_Float], *places: str) -> list[_Float]:
    return [found for found in floats if any(place in found.places for place in places)]


class Layout:
    """The expressions of one class. `required` names an optional member that has to be there."""

    def __init__(self, definition: Definition, symbols: Symbols, required: str = "") -> None:
        self._definition = definition
        self._symbols = symbols
        self._required = required
        self._slots = slots_of(definition)
        self.anchors = [member for member in definition.members if member.position is None]

    def element(self, skipping: int) -> x.Expression:
        definition, name = self._definition, self._definition.cls.__name__
        body: list[x.Expression]
        if definition.token:
            body = [x.Read(Step.TOKEN, self._symbols.token(definition.token))]
        elif definition.free_order and len(self.anchors) > 1:
            members = self._symbols.requests(FreeOrder(definition.cls, skipping))
            body = [x.Choice(x.Read(Step.RULE, members), x.Read(Step.EMPTY, members))]
        else:
            body = [self.unit(anchor, skipping) for anchor in self.anchors]
        prefix = _delimiters(definition.prefix, self._symbols, skipping, name)
        suffix = _delimiters(definition.suffix, self._symbols, skipping, name)
        if definition.suffix and any(self._symbols.has_block(m.shape) for m in definition.members):
            suffix = _aligned(suffix, self._symbols.across_lines(skipping))
        return x.Sequence(prefix, *body, suffix)

    def block(self, block: Block) -> x.Expression:
        member = next(found for found in self._definition.members if found.name == block.member)
        lists = [found for found in shapes_in(member.shape) if isinstance(found, Collection)]
        shape = next(s for s in lists if s.is_indented and s.container is block.container)
        return self._member(member).lines(shape, block.skipping)

    def unit(self, anchor: Member, skipping: int) -> x.Expression:
        """A member that does not float, with the members that float around and inside it."""
        floats = [
            self._member(member).floating(skipping)
            for member in self._definition.members
            if member.position and member.position.member == anchor.name
        ]
        return x.Sequence(
            _any_of(_at(floats, "before")),
            self._member(anchor).whole(skipping, floats),
            _any_of(_at(floats, "after")),
            *(found.close for found in floats),
        )

    def _member(self, member: Member) -> "_MemberLayout":
        is_required = member.name == self._required
        layout = _MemberLayout(
            self._definition.cls, member, self._slots, self._symbols, is_required
        )
        earlier = self._definition.members[: self._definition.members.index(member)]
        layout.follows_block = any(self._symbols.has_block(found.shape) for found in earlier)
        return layout


class _MemberLayout:
    def __init__(
        self, cls: type, member: Member, slots: tuple[Slot, ...], symbols: Symbols, required: bool
    ) -> None:
        self._cls = cls
        self._member = member
        self._slots = slots
        self._symbols = symbols
        self._where = f"{cls.__name__}.{member.name}"
        self.follows_block = False  # Then it stands in line with its owner, as an `else` does.
        self._absent = self._weigh("absent") if member.optional and not required else x.IMPOSSIBLE

    def whole(self, skipping: int, floats: list[_Float]) -> x.Expression:
        present = self._shape(self._member.shape, skipping, None, floats)
        if self.follows_block and not isinstance(self._member.shape, Collection):
            present = _aligned(present, self._symbols.across_lines(skipping))
        if not self._member.optional:
            return present
        if is_indented(self._member.shape):
            no_block = _guard(Guard.STAYS_EMPTY, self._symbols.across_lines(skipping))
            return x.Choice(x.Consuming(present), x.Sequence(no_block, self._absent))
        # With no delimiters to vanish, an absent list leaves its one gap where it would stand.
        gap = _at(floats, "within") if isinstance(self._member.shape, Collection) else []
        if not gap:
            return x.Choice(x.Consuming(present), self._absent)
        items = self._member.shape._replace(minimum=max(self._member.shape.minimum, 1))  # type: ignore[union-attr, call-arg]
        present = self._shape(items, skipping, None, floats)
        return x.Choice(present, x.Sequence(_any_of(gap), self._absent))

    def floating(self, skipping: int) -> _Float:
        """The items of a list with no delimiters of its own float one by one."""
        shape, position = self._member.shape, self._member.position
        assert position is not None
        unplaced = x.Silent(self.whole(skipping, []))
        if isinstance(shape, Collection) and not shape.separator:
            count, piece = self._item(shape, skipping)
            close = x.Close(count, unplaced, self._weigh("present"), self._weigh("stop"))
        else:
            count = x.Count(0, 1, x.NOTHING)
            piece = x.Sequence(count, self.whole(skipping, []))
            close = x.Close(count, unplaced, x.NOTHING, x.NOTHING)
        return _Float(position.places, position.separator, piece, close)

    def _shape(
        self, shape: Shape, skipping: int, container: type | None, floats: list[_Float]
    ) -> x.Expression:
        match shape:
            case Delimited():
                inside = self._symbols.inside(shape.skip, skipping)
                body = x.Sequence(
                    x.Weigh(shape.choice) if shape.choice else x.NOTHING,
                    self._delimiters(shape.prefix, inside),
                    self._shape(shape.inner, inside, container, floats),
                    self._delimiters(shape.suffix, inside),
                )
                return body if inside == skipping else x.Spaced(inside, body)
            case Union():
                return x.Choice(*(self._shape(arm, skipping, container, []) for arm in shape.arms))
            case Collection(is_indented=True):
                return self._indented(shape, skipping)
            case Collection():
                return self._collection(shape, skipping, floats)
        value = self._value(shape, skipping, self._slot(container))
        present = Parameter(self._cls, self._member.name, "present")
        if isinstance(shape, Constant) and shape.is_flag:
            return x.Choice(x.Sequence(x.Weigh(present), value), self._weigh("absent"))
        is_weighed = self._member.optional or present in self._symbols.model.probabilities
        return x.Sequence(x.Weigh(present), value) if is_weighed and not container else value

    def _value(self, shape: Token | Constant | Elements, skipping: int, slot: int) -> x.Expression:
        name = self._member.name
        if isinstance(shape, Token):
            return x.Read(Step.TOKEN, self._symbols.token(shape), slot, member=name)
        if isinstance(shape, Constant):
            literal = self._symbols.literal(shape.text, skipping, self._where)
            return x.Read(Step.TOKEN, literal, slot, shape.value, name)
        wanted = self._symbols.wanted(shape, skipping, self._where)
        steps = [Step.RULE, Step.EMPTY] if self._symbols.may_be_empty(shape) else [Step.RULE]
        return x.Choice(*(x.Read(step, wanted, slot, member=name) for step in steps))

    def _item(self, shape: Collection, skipping: int) -> tuple[x.Count, x.Expression]:
        count = x.Count(shape.minimum, shape.maximum, self._weigh("more"))
        item = self._shape(shape.item, skipping, shape.container, [])
        if self.follows_block and not shape.is_indented:
            item = _aligned(item, self._symbols.across_lines(skipping))
        return count, x.Sequence(count, x.Consuming(item))

    def _indented(self, shape: Collection, skipping: int) -> x.Expression:
        loose = self._symbols.across_lines(skipping)
        block = self._symbols.requests(
            Block(self._cls, skipping, self._member.name, shape.container)
        )
        lines = (
            _guard(Guard.OPENS, loose),
            x.Gap(loose),
            x.Read(Step.RULE, block),
            _guard(Guard.CLOSES, loose),
        )
        return x.Choice(
            x.Sequence(*lines), x.Sequence(_guard(Guard.STAYS_EMPTY, loose), self._no_items(shape))
        )

    def lines(self, shape: Collection, skipping: int) -> x.Expression:
        """The items of an indented list, for a rule of their own."""
        loose, (count, item) = self._symbols.across_lines(skipping), self._item(shape, skipping)
        separator = self._delimiters(shape.separator, skipping)
        return x.Sequence(
            item,
            x.Loop(x.Sequence(separator, _guard(Guard.NEXT_ITEM, loose), x.Gap(loose), item)),
            x.maybe(separator) if shape.trailing else x.NOTHING,
            x.Close(count, x.IMPOSSIBLE, self._weigh("present"), self._weigh("stop")),
            _guard(Guard.ENDS, loose),
        )

    def _collection(self, shape: Collection, skipping: int, floats: list[_Float]) -> x.Expression:
        count, item = self._item(shape, skipping)
        separator = self._delimiters(shape.separator, skipping)
        within, late = _at(floats, "within"), _at(floats, "within", "before_last")
        items: x.Expression = x.Sequence(item, x.Loop(x.Sequence(_gap(within, separator), item)))
        if len(late) > len(within):
            before_last = x.Choice(x.Sequence(items, _gap(late, separator)), _any_of(late))
            items = x.Sequence(before_last, item)
        end = x.Sequence(x.maybe(separator) if shape.trailing else x.NOTHING, _any_of(within))
        return x.Sequence(
            _any_of(within),
            x.Choice(x.Sequence(items, end), x.NOTHING),
            x.Close(count, self._no_items(shape), self._weigh("present"), self._weigh("stop")),
        )

    def _no_items(self, shape: Collection) -> x.Expression:
        if shape.minimum > 0:
            return x.IMPOSSIBLE
        if not self._member.optional and isinstance(undelimited(self._member.shape), Collection):
            return self._weigh("absent")  # A member that is always a list starts out empty.
        empty_list = x.Read(Step.NOTHING, slot=self._slot(shape.container))
        return x.Sequence(self._weigh("absent"), empty_list)

    def _slot(self, container: type | None) -> int:
        return self._slots.index(Slot(self._member.name, container))

    def _weigh(self, event: Any) -> x.Expression:
        return x.Weigh(Parameter(self._cls, self._member.name, event))

    def _delimiters(self, parts: tuple[Part, ...], skipping: int) -> x.Expression:
        return _delimiters(parts, self._symbols, skipping, self._where)


def _guard(guard: Guard, skipping: int) -> x.Expression:
    return x.Read(Step.NOTHING, guard, value=skipping)


def _aligned(body: x.Expression, skipping: int) -> x.Expression:
    on_a_line = x.Sequence(_guard(Guard.ALIGNED, skipping), x.Gap(skipping), x.Consuming(body))
    return x.Choice(on_a_line, x.Silent(body))


def _gap(floats: list[_Float], separator: x.Expression) -> x.Expression:
    """What stands between two items of a list."""
    if not floats:
        return separator
    before, after, extra, replace = (
        [found for found in floats if found.policy == policy]
        for policy in ("before", "after", "extra", "replace")
    )
    separated = x.Sequence(separator, x.Loop(x.Sequence(_some_of(extra), separator)))
    return x.Sequence(_any_of(before), x.Choice(separated, _some_of(replace)), _any_of(after))


def _delimiters(
    parts: tuple[Part, ...], symbols: Symbols, skipping: int, where: str
) -> x.Expression:
    def delimiter(part: Part) -> x.Expression:
        match part:
            case optional():
                return x.maybe(x.Sequence(*map(delimiter, part.parts)))
            case LineEnd():
                line_break = x.Read(Step.TOKEN, symbols.line_break(skipping))
                return x.Choice(line_break, x.Read(Step.AT_END))
            case re.Pattern():
                return x.Read(Step.TOKEN, symbols.token(Token(f"/{part.pattern}/", part)), NO_SLOT)
        return x.Read(Step.TOKEN, symbols.literal(part, skipping, where))

    return x.Sequence(*map(delimiter, parts))
