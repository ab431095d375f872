"""Reads a root class, and every class that it reaches, into a `Model`."""

import graphlib

from modelcc.errors import ModelError
from modelcc.model import annotations as a
from modelcc.model.checks import skip_regexes, unknown_member
from modelcc.model.fields import Field, declaration, fields_of, has_fields, own_hints
from modelcc.model.hierarchy import Hierarchy, Syntax
from modelcc.model.hints import HintReader
from modelcc.model.members import MemberReader
from modelcc.model.namespace import release_namespace
from modelcc.model.records import (
    Collection,
    Definition,
    Delimited,
    Elements,
    Member,
    Model,
    Parameter,
    Shape,
    Skip,
    Union,
    classes_in,
    shapes_in,
    undelimited,
)
from modelcc.model.scalars import pattern_token, type_name


def read_model(root: type, syntax: Syntax) -> Model:
    """Raises `ModelError` for whatever can be found wrong with the classes one by one."""
    return _ModelReader(Hierarchy(syntax)).read(root)


class _ModelReader:
    def __init__(self, hierarchy: Hierarchy) -> None:
        self._hierarchy = hierarchy
        self._probabilities: dict[Parameter, float] = {}
        self._by_name: dict[str, type] = {}

    def read(self, root: type) -> Model:
        if not isinstance(root, type) or not self._hierarchy.is_element(root):
            hint = "give generate a subclass of Element, an attrs class or a dataclass"
            raise ModelError(type_name(root), "this is not an element class", hint)
        elements = Elements(root.__name__, tuple(self._hierarchy.options(root)))
        definitions: dict[type, Definition] = {}
        queue = self._meet(classes_in(elements))
        for cls in queue:
            if cls not in definitions:
                definitions[cls] = definition = self._definition(cls)
                queue += self._meet([c for m in definition.members for c in classes_in(m.shape)])
        for cls in definitions:
            definitions[cls] = definitions[cls]._replace(prefer=self._prefer(cls, definitions))
            release_namespace(cls)
        _check_no_prefer_cycle(definitions)
        _check_some_text_is_read(elements, definitions)
        return Model(elements, definitions, self._probabilities, self._skip(root))

    def _meet(self, classes: list[type]) -> list[type]:
        """Notes the names and probabilities of classes, and of the choices above them."""
        for base in (base for cls in classes for base in cls.__mro__):
            if self._by_name.get(base.__name__) is not base:
                self._by_name[base.__name__] = base
                if (probability := self._hierarchy.probability(base)) is not None:
                    self._probabilities[Parameter(base)] = float(probability)
        return classes

    def _definition(self, cls: type) -> Definition:
        find = self._hierarchy.find
        fields = _syntax_fields(cls)
        if pattern := find(cls, a.pattern):
            definition = self._token(cls, fields, pattern)
        else:
            definition = Definition(cls, tuple(self._member(cls, field) for field in fields))
            _check_positions(definition)
        prefix, suffix = self._hierarchy.delimiters(cls)
        priority, associativity = find(cls, a.priority), find(cls, a.associativity)
        composition = find(cls, a.composition)
        return definition._replace(
            prefix=prefix,
            suffix=suffix,
            skip=self._skip(cls),
            free_order=self._hierarchy.has(cls, a.free_order),
            priority=priority.value if priority else None,
            associativity=associativity.side if associativity else None,
            composition=composition.policy if composition else None,
        )

    def _token(self, cls: type, fields: list[Field], pattern: a.pattern) -> Definition:
        name = cls.__name__
        if len(fields) > 1:
            problem = f"a token has one value, but this is its second member after {fields[0].name}"
            hint = "put the pattern on a member instead of the class, or give this one init=False"
            raise ModelError(f"{name}.{fields[1].name}", problem, hint)
        if fields:
            return Definition(cls, (self._member(cls, fields[0], pattern),), is_token=True)
        return Definition(cls, (), pattern_token(pattern, [], name, name), is_token=True)

    def _member(self, cls: type, field: Field, pattern: a.pattern | None = None) -> Member:
        owner, hint = declaration(cls, field.name)
        hints = HintReader(owner, f"{cls.__name__}.{field.name}", self._by_name)
        reader = MemberReader(self._hierarchy, cls, field, hints.read(hint))
        member = reader.read_value(pattern) if pattern else reader.read()
        self._probabilities.update(reader.probabilities)
        return member

    def _skip(self, cls: type) -> Skip | None:
        skip = self._hierarchy.find(cls, a.skip)
        return skip_regexes(skip.regexes, cls.__name__) if skip else None

    def _prefer(self, cls: type, definitions: dict[type, Definition]) -> tuple[type, ...]:
        """The classes that lose to this one. Those that share its annotation do not."""
        declared = self._hierarchy.find(cls, a.prefer)
        if declared is None:
            return ()
        hints = HintReader(cls, cls.__name__, self._by_name)
        over = tuple(hints.read(other).type for other in declared.over)
        if not all(isinstance(other, type) for other in over):
            raise ModelError(cls.__name__, "prefer takes classes", "give classes or their names")
        if cls in over and declared in self._hierarchy.own(cls):
            raise ModelError(cls.__name__, "it is preferred over itself", "name another class")
        rivals = [other for other in definitions if issubclass(other, over)]
        return tuple(c for c in rivals if self._hierarchy.find(c, a.prefer) is not declared)


def _syntax_fields(cls: type) -> list[Field]:
    fields = fields_of(cls)
    if not has_fields(cls) and (hints := own_hints(cls)):
        hint = "derive the class from Element, or make it a dataclass"
        raise ModelError(f"{cls.__name__}.{next(iter(hints))}", "this is not a field", hint)
    return [field for field in fields if field.argument]


def _check_positions(definition: Definition) -> None:
    members = {member.name: member for member in definition.members}
    for member in definition.members:
        if member.position is None:
            continue
        where, name = f"{definition.cls.__name__}.{member.name}", member.position.member
        if name not in members:
            raise unknown_member(where, name, members)
        if members[name].position is not None:
            problem = f"it is placed by {name}, which floats itself"
            raise ModelError(where, problem, "place it by a member that has no position")
        inside = {"within", "before_last"}.intersection(member.position.places)
        if inside and not isinstance(undelimited(members[name].shape), Collection):
            problem = f"it is placed {min(inside)!r} {name}, which is not a list"
            raise ModelError(where, problem, 'use "before" or "after"')


def _check_no_prefer_cycle(definitions: dict[type, Definition]) -> None:
    try:
        graphlib.TopologicalSorter({c: d.prefer for c, d in definitions.items()}).prepare()
    except graphlib.CycleError as error:
        names = [cls.__name__ for cls in reversed(error.args[1])]
        problem = f"prefer goes in a cycle ({' over '.join(names)})"
        raise ModelError(names[0], problem, "remove one of these annotations") from None


def _check_some_text_is_read(root: Elements, definitions: dict[type, Definition]) -> None:
    finite: set[type] = set()

    def blocked(definition: Definition) -> list[Member]:
        return [m for m in definition.members if not (m.optional or _ends(m.shape, finite))]

    # Classes are found from the root down, so backwards most are settled in one round.
    size = -1
    while size < len(finite):
        size = len(finite)
        finite.update(cls for cls in reversed(definitions) if not blocked(definitions[cls]))
    where, shape, path = root.name, root, []
    while not _ends(root, finite):
        name = next(inner.name for inner in shapes_in(shape) if isinstance(inner, Elements))
        if not (classes := classes_in(shape)):
            problem = f"there is no subclass of {name} to read, so no text can be parsed"
            raise ModelError(where, problem, "define one before calling generate")
        if classes[0] in path:
            problem = f"it always needs another {name}, so no text is long enough"
            raise ModelError(where, problem, "make it optional, or add a class that ends the chain")
        path.append(classes[0])
        member = blocked(definitions[classes[0]])[0]
        where, shape = f"{classes[0].__name__}.{member.name}", member.shape  # type: ignore[assignment]


def _ends(shape: Shape, finite: set[type]) -> bool:
    """Whether some finite text has this shape."""
    match shape:
        case Elements():
            return any(option.cls in finite for option in shape.options)
        case Union():
            return any(_ends(arm, finite) for arm in shape.arms)
        case Collection():
            return shape.minimum == 0 or _ends(shape.item, finite)
        case Delimited():
            return _ends(shape.inner, finite)
    return True
