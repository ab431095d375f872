"""A model as a UML class diagram."""

import textwrap
from collections.abc import Iterator
from itertools import chain

from modelcc.model import records
from modelcc.model.fields import own_hints
from modelcc.model.records import Definition, Member, Model, Shape, shapes_in
from modelcc.render import dot
from modelcc.render.remarks import remarks, token_text

# More arrows than this bury the hierarchy, and the boxes name the members' types anyway.
_MOST_PARTS = 40
_MOST_ACROSS = 8

_WRAPPER = textwrap.TextWrapper(56, subsequent_indent="    ", break_on_hyphens=False)
_PART = {"arrowhead": "vee", "dir": "both", "arrowtail": "diamond", "color": "#5b8fc2"}
_REFERENCE = {"arrowhead": "vee", "style": "dashed", "color": dot.LINK}


def class_diagram(model: Model) -> dot.Graph:
    names = {cls: f"class{number}" for number, cls in enumerate(_classes(model))}
    is_small = len(names) <= _MOST_ACROSS
    graph = dot.new_graph(rankdir="TB" if is_small else "LR", nodesep="0.25", ranksep="0.6")
    for cls, name in names.items():
        graph.node(name, _box(model, cls, _own_members(model, cls)), shape="plain", style="")
        for base in filter(names.__contains__, cls.__bases__):
            graph.edge(names[base], name, dir="back", arrowtail="empty", arrowsize="1.1")
    parts = _arrows(model, of_references=False)
    if len(parts) > _MOST_PARTS:
        parts = []
        graph.attr(pack="20", packmode="node")
    for arrows, look in (parts, _PART), (_arrows(model, of_references=True), _REFERENCE):
        for owner, target in arrows:
            graph.edge(names[owner], names[target], **look)
    return graph


def _arrows(model: Model, of_references: bool) -> list[tuple[type, type]]:
    """A part of the owner's own base class gets none: it would run along that of inheritance."""
    pairs = (
        (cls, target)
        for cls, definition in model.definitions.items()
        if not definition.is_written
        for member in _own_members(model, cls)
        for target, is_reference in _targets(member)
        if is_reference == of_references and (is_reference or target not in cls.__mro__[1:])
    )
    return list(dict.fromkeys(pairs))


def _classes(model: Model) -> list[type]:
    """Those that are read or named, and the bases that lie between them."""
    definitions = [found for found in model.definitions.values() if not found.is_written]
    named = [cls for d in definitions for member in d.members for cls, _ in _targets(member)]
    found = dict.fromkeys([*model.root.declared, *(d.cls for d in definitions), *named])
    tops = tuple(found)
    bases = [
        base
        for cls in tops
        for base in cls.__mro__[1:]
        if not found.keys().isdisjoint(base.__mro__)
    ]
    return list(dict.fromkeys(chain(tops, bases)))


def _own_members(model: Model, cls: type) -> list[Member]:
    """A class that is read shows all its members but those that a base that is read shows."""
    if cls not in model.definitions:
        return []
    bases = [model.definitions[base] for base in cls.__mro__[1:] if base in model.definitions]
    shown = {member.name for base in bases for member in base.members} - set(own_hints(cls))
    return [member for member in model.definitions[cls].members if member.name not in shown]


def _targets(member: Member) -> Iterator[tuple[type, bool]]:
    referred = member.reference.targets if member.reference else ()
    yield from ((cls, True) for cls in referred)
    for shape in shapes_in(member.shape):
        if isinstance(shape, records.Elements):
            yield from ((cls, False) for cls in _declared(shape) if cls not in referred)


def _declared(elements: records.Elements) -> list[type]:
    classes = elements.declared or [option.cls for option in elements.options]
    return [cls for cls in classes if not isinstance(cls, records.Written)]


def _box(model: Model, cls: type, members: list[Member]) -> str:
    definition = model.definitions.get(cls)
    if definition is None:
        color, name = dot.WHITE, f"<i>{dot.escaped(cls.__name__)}</i>"
    else:
        color, name = dot.YELLOW if definition.is_token else dot.BLUE, dot.bold(cls.__name__)
    probability = model.probabilities.get(records.Parameter(cls))
    notes = [] if probability is None else [f"p = {probability:.3g}"]
    notes += _notes(definition) if definition else []
    keys = definition.keys.members if definition and definition.keys else ()
    texts = [_member(member, member.name in keys) for member in members]
    lines = [dot.escaped(line) for text in texts for line in _WRAPPER.wrap(text)]
    rows = f'<tr><td bgcolor="{color}">{name}</td></tr>'
    for part in lines, list(map(dot.small, notes)):
        text = "".join(f'{line}<br align="left"/>' for line in part)
        rows += text and f'<tr><td align="left">{text}</td></tr>'
    return f'<<table border="0" cellborder="1" cellspacing="0" cellpadding="5">{rows}</table>>'


def _notes(definition: Definition) -> Iterator[str]:
    shapes = [definition.token, *(member.shape for member in definition.members)]
    for shape in shapes if definition.is_token else ():
        if isinstance(shape, records.Token) and (text := token_text(shape)) != "matcher":
            yield text
    if definition.is_scope:
        yield "scope"
    if definition.free_order:
        yield "free order"
    yield from remarks(definition)


def _member(member: Member, is_key: bool) -> str:
    if member.reference and member.reference.implicit:
        kind = " | ".join(cls.__name__ for cls in member.reference.targets)
    else:
        kind = _type(member.shape)
    may_lack = member.optional or (member.reference and member.reference.may_be_none)
    is_list = isinstance(records.undelimited(member.shape), records.Collection)
    bounds = " [0..1]" if may_lack and not is_list else ""
    marks = (" {key}" if is_key else "") + (" {ref}" if member.reference else "")
    return f"{member.name}: {kind}{bounds}{marks}"


def _type(shape: Shape) -> str:
    match shape:
        case records.Delimited():
            return _type(shape.inner)
        case records.Collection():
            most = "*" if shape.maximum is None else shape.maximum
            return f"{_type(shape.item)} [{shape.minimum}..{most}]"
        case records.Union():
            return " | ".join(dict.fromkeys(map(_type, shape.arms)))
        case records.Elements():
            return " | ".join(cls.__name__ for cls in shape.declared) or shape.name
        case records.Constant():
            return "bool" if isinstance(shape.value, bool) else f'"{shape.text}"'
    maker = shape.convert or shape.parse
    if maker is None or isinstance(maker, type):
        return (maker or str).__name__
    return shape.description or "value"
