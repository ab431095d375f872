"""Reads a root class, and every class that it reaches, into a `Model`."""

from collections.abc import Mapping
from typing import Any

from modelcc.errors import ModelError
from modelcc.model import annotations as a
from modelcc.model import hooks
from modelcc.model.checks import calculus_of, skip_regexes, unknown_member
from modelcc.model.fields import Field, declaration, fields_of, has_fields, own_hints
from modelcc.model.hierarchy import Hierarchy
from modelcc.model.hints import Hint, HintReader
from modelcc.model.members import MemberReader, hook_of
from modelcc.model.names import Names, check_keys
from modelcc.model.namespace import release_namespace
from modelcc.model.promises import with_valid_promises
from modelcc.model.records import (
    Collection,
    Definition,
    Delimited,
    Elements,
    Hook,
    Member,
    Model,
    Parameter,
    Shape,
    Skip,
    Union,
    Written,
    classes_in,
    is_indented,
    shapes_in,
    undelimited,
)
from modelcc.model.scalars import pattern_token, type_name


def read_model(root: type, syntax: Mapping[Any, Any]) -> Model:
    """Raises `ModelError` for whatever can be found wrong with the classes one by one."""
    return _ModelReader(Hierarchy(syntax)).read(root)


class _ModelReader:
    def __init__(self, hierarchy: Hierarchy) -> None:
        self._hierarchy = hierarchy
        self._probabilities: dict[Parameter, float] = {}
        self._by_name: dict[str, type] = {}
        self._hints: dict[tuple[type, str], Hint] = {}
        self._names = Names(hierarchy, self._reader)

    def read(self, root: type) -> Model:
        if not isinstance(root, type) or not self._hierarchy.is_element(root):
            hint = "give generate a subclass of Element, an attrs class or a dataclass"
            raise ModelError(type_name(root), "this is not an element class", hint)
        elements = Elements(root.__name__, tuple(self._hierarchy.options(root)), declared=(root,))
        definitions: dict[type, Definition] = {}
        self._define(classes_in(elements), definitions)
        outside = {
            cls: self._with_naming(Definition(cls, ()))
            for cls in self._names.targets
            if cls not in definitions
        }
        scopes = [cls for cls, found in (definitions | outside).items() if found.is_scope]
        self._define(self._names.complete_paths(scopes), definitions)
        classes = [cls for cls, definition in definitions.items() if not definition.is_written]
        for cls in classes:
            definitions[cls] = definitions[cls]._replace(prefer=self._prefer(cls, classes))
        for cls in classes:
            release_namespace(cls)
        check_keys(definitions)
        _check_no_prefer_cycle(definitions)
        _check_some_text_is_read(elements, definitions)
        definitions = with_valid_promises(definitions)
        return Model(elements, definitions, self._probabilities, self._skip(root), outside)

    def _define(self, classes: list[type], definitions: dict[type, Definition]) -> None:
        """Adds these classes, and all that they hold."""
        queue, met = self._meet(classes), {*definitions, *classes}
        for cls in queue:
            if cls in definitions:
                continue
            is_written = isinstance(cls, Written)
            found = self._names.written.get(cls) if is_written else self._definition(cls)
            if found is not None:
                definitions[cls] = found
                new = [c for m in found.members for c in classes_in(m.shape) if c not in met]
                met.update(new)
                queue += self._meet(new)

    def _meet(self, classes: list[type]) -> list[type]:
        """Notes the names and probabilities of classes, and of the choices above them."""
        for base in (base for cls in classes for base in getattr(cls, "__mro__", ())):
            if self._by_name.get(base.__name__) is not base:
                self._by_name[base.__name__] = base
                if (probability := self._hierarchy.probability(base)) is not None:
                    self._probabilities[Parameter(base)] = float(probability)
        return classes

    def _definition(self, cls: type) -> Definition:
        find = self._hierarchy.find
        readers = {field.name: self._reader(cls, field) for field in _syntax_fields(cls)}
        if pattern := find(cls, a.pattern):
            definition = _token(cls, readers, pattern)
        else:
            definition = Definition(cls, tuple(reader.read() for reader in readers.values()))
            _check_positions(definition)
        for reader in readers.values():
            self._probabilities.update(reader.probabilities)
        prefix, suffix = self._hierarchy.delimiters(cls)
        priority, associativity = find(cls, a.priority), find(cls, a.associativity)
        composition = find(cls, a.composition)
        return self._with_semantics(definition)._replace(
            prefix=prefix,
            suffix=suffix,
            skip=self._skip(cls),
            free_order=self._hierarchy.has(cls, a.free_order),
            priority=priority.value if priority else None,
            associativity=associativity.side if associativity else None,
            composition=composition.policy if composition else None,
        )

    def _with_semantics(self, definition: Definition) -> Definition:
        cls, find = definition.cls, self._hierarchy.find
        functions = self._hierarchy.functions(cls)

        def of_kind(*kinds: type) -> tuple[Hook, ...]:
            return tuple(hook_of(f, cls.__name__) for f in functions if isinstance(f, kinds))

        _check_heads(definition, self._hierarchy.has(cls, a.free_order))
        calculus = find(cls, a.calculus)
        return self._with_naming(definition)._replace(
            hooks=of_kind(hooks.constraint, hooks.estimator),
            summaries=of_kind(hooks.summary),
            setups=of_kind(hooks.setup),
            calculus=calculus_of(calculus.calculus, cls.__name__) if calculus else None,
            tables=tuple(filter(None, (find(cls, a.span_table), find(cls, a.head_table)))),
        )

    def _with_naming(self, definition: Definition) -> Definition:
        cls = definition.cls
        keys, scope = self._names.keys(cls), self._hierarchy.find(cls, type(a.scope))
        is_shared = scope is not None and scope.shared
        if is_shared and keys is None:
            problem = "a scope is shared by the elements that have one key, and this has none"
            raise ModelError(cls.__name__, problem, "mark one of its members with key")
        return definition._replace(keys=keys, is_scope=scope is not None, is_shared=is_shared)

    def _reader(self, cls: type, field: Field) -> MemberReader:
        if (cls, field.name) not in self._hints:
            owner, hint = declaration(cls, field.name)
            hints = HintReader(owner, f"{cls.__name__}.{field.name}", self._by_name)
            self._hints[cls, field.name] = hints.read(hint)
        return MemberReader(self._hierarchy, self._names, cls, field, self._hints[cls, field.name])

    def _skip(self, cls: type) -> Skip | None:
        skip = self._hierarchy.find(cls, a.skip)
        return skip_regexes(skip.regexes, cls.__name__) if skip else None

    def _prefer(self, cls: type, classes: list[type]) -> tuple[type, ...]:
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
        rivals = [other for other in classes if issubclass(other, over)]
        return tuple(c for c in rivals if self._hierarchy.find(c, a.prefer) is not declared)


def _token(cls: type, readers: dict[str, MemberReader], pattern: a.pattern) -> Definition:
    name = cls.__name__
    values = [member for member, reader in readers.items() if not reader.is_implicit]
    if len(values) > 1:
        problem = f"a token has one value, but this is its second member after {values[0]}"
        hint = "put the pattern on a member instead of the class, or give this one init=False"
        raise ModelError(f"{name}.{values[1]}", problem, hint)
    members = [reader.read(None if reader.is_implicit else pattern) for reader in readers.values()]
    token = None if values else pattern_token(pattern, [], name, name)
    return Definition(cls, tuple(members), token, is_token=True)


def _check_heads(definition: Definition, is_free: bool) -> None:
    name = definition.cls.__name__
    heads = [member.name for member in definition.members if member.is_head]
    dependents = [member.name for member in definition.members if member.arcs]
    if len(heads) > 1:
        raise ModelError(f"{name}.{heads[1]}", f"{heads[0]} is the head already", "keep one head")
    if dependents and not heads:
        hint = "mark the member that the others depend on with head"
        raise ModelError(f"{name}.{dependents[0]}", "an arc_table needs a head", hint)
    if heads and is_free:
        hint = "let the members float with position instead"
        raise ModelError(f"{name}.{heads[0]}", "a class in free order cannot have a head", hint)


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
        if is_indented(member.shape) or (inside and is_indented(members[name].shape)):
            problem = "an indented list cannot float, nor have a member float in it"
            raise ModelError(where, problem, "make that member a kind of item instead")


def _check_no_prefer_cycle(definitions: dict[type, Definition]) -> None:
    if not any(definition.prefer for definition in definitions.values()):
        return
    import graphlib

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
