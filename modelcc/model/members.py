"""Turns one member's type and annotations into its shape."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeAlias

from modelcc.errors import ModelError
from modelcc.model import annotations as a
from modelcc.model import hooks, scalars
from modelcc.model.base import Annotation
from modelcc.model.checks import check_annotation, skip_regexes
from modelcc.model.fields import CONTAINERS, Field
from modelcc.model.hierarchy import Hierarchy, delimiters, last, overridden
from modelcc.model.hints import Hint, without_none
from modelcc.model.records import (
    Collection,
    Constant,
    Delimited,
    Elements,
    Hook,
    Member,
    Option,
    Parameter,
    Reference,
    Shape,
    Token,
    Union,
    Written,
    classes_in,
    shapes_in,
    undelimited,
)

# Annotations that pass from a union or a list to the types inside it.
_FOR_VALUES = (a.pattern, a.priority, type(a.reference))
_FOR_LISTS = (a.separator, a.repeat, type(a.indented))
_FOR_THE_WHOLE_MEMBER = (
    *(a.position, a.probability, a.flag, a.arc_table, hooks.Function, hooks.fold),
    *map(type, (a.omit, a.key, a.head, hooks.unread)),
)

Namer: TypeAlias = Callable[[list[type], str | None, str | None, str], Elements]
"""From the targets of a reference, its `path`, its `root` and its place, how it is written."""


def hook_of(annotation: hooks.Function[Any], where: str) -> Hook:
    name = hooks.name_of(annotation.function)
    return Hook(
        where if name == "<lambda>" else f"{where}.{name}",
        annotation.function,
        hooks.takes_context(annotation, where),
        isinstance(annotation, hooks.constraint),
        annotation.only_for if isinstance(annotation, hooks.summary) else None,
    )


def _presence(probability: float, _: object, context: Any) -> float:
    return probability if context.reference else 1 - probability


class MemberReader:
    """Reads one member, and notes the probabilities that it declares."""

    def __init__(
        self, hierarchy: Hierarchy, namer: Namer, cls: type, field: Field, hint: Hint
    ) -> None:
        self._namer = namer
        self._hierarchy = hierarchy
        self._cls = cls
        self._field = field
        self._where = f"{cls.__name__}.{field.name}"
        present, self._optional = without_none(hint)
        self.annotations = hierarchy.of_member(cls, field.name, list(present.annotations))
        self._hint = present._replace(annotations=tuple(self.annotations))
        self.probabilities: dict[Parameter, float] = {}

    @property
    def is_implicit(self) -> bool:
        reference = last(self.annotations, type(a.reference))
        return reference is not None and reference.implicit

    def read(self, pattern: a.pattern | None = None) -> Member:
        """`pattern` is the class's, if this member takes a token's value."""
        for annotation in self.annotations:
            check_annotation(annotation, self._where, on_class=False)
        member = self._value(pattern) if pattern else self._member()
        functions = [found for found in self.annotations if isinstance(found, hooks.Function)]
        member = member._replace(
            hooks=member.hooks + tuple(hook_of(found, self._where) for found in functions),
            fold=last(self.annotations, hooks.fold),
            unread=last(self.annotations, hooks.Unread),
            is_head=last(self.annotations, type(a.head)) is not None,
            arcs=last(self.annotations, a.arc_table),
        )
        shape = undelimited(member.shape)
        if member.fold and not isinstance(shape, Collection):
            raise self._error("fold needs a list", "put a summary on the member's class instead")
        if member.is_head and (member.optional or getattr(shape, "minimum", 1) == 0):
            hint = "make it required, or a list with repeat(min=1)"
            raise self._error("a head has to be there", hint)
        return member

    def _member(self) -> Member:
        """One that the syntax omits can only be absent."""
        name = self._field.name
        if last(self.annotations, type(a.omit)):
            return self._omitted()
        self._read_probability()
        if self.is_implicit:
            return self._implicit()
        position = last(self.annotations, a.position)
        if flag := last(self.annotations, a.flag):
            return self._flag(flag)._replace(position=position)
        shape = self._shape(self._hint)
        self._check_all_apply(shape)
        written = [cls for cls in classes_in(shape) if isinstance(cls, Written)]
        targets = tuple(dict.fromkeys(cls for found in written for cls in found.targets))
        return Member(
            name, shape, self._optional, None, position, Reference(targets) if targets else None
        )

    def _implicit(self) -> Member:
        """It takes no text, so its presence is weighed when its target is chosen."""
        targets = tuple(arm.type for arm in self._hint.arms or [self._hint])
        if self._hint.type in CONTAINERS or not all(map(self._is_element, targets)):
            hint = "give it the type of one element, with `| None` if it may have no target"
            raise self._error("an implicit reference holds a single element", hint)
        present = self.probabilities.get(Parameter(self._cls, self._field.name, "present"))
        self.probabilities.clear()
        weighing = [] if present is None else [Hook(self._where, partial(_presence, present), True)]
        reference = Reference(targets, implicit=True, may_be_none=self._optional)
        return Member(self._field.name, Union(()), True, reference=reference, hooks=(*weighing,))

    def _value(self, declared: a.pattern) -> Member:
        if last(self.annotations, type(a.reference)):
            hint = "remove the pattern, since a reference is written as its target's key"
            raise self._error("a token's value cannot be a reference", hint)
        if self._hint.type in CONTAINERS and not (declared.convert or callable(declared.source)):
            hint = "put the pattern on the member to read a list of tokens"
            raise self._error("a token has one value, not a list", hint)
        types = [arm.type for arm in self._hint.arms] if self._hint.is_union else [self._hint.type]
        token = scalars.pattern_token(declared, types, self._cls.__name__, self._cls.__name__)
        self._read_probability()
        return Member(self._field.name, self._delimited(token, self.annotations))

    def _omitted(self) -> Member:
        if self._hint.type in CONTAINERS and not self._optional:
            return Member(self._field.name, Collection(self._hint.type, Union(()), maximum=0))
        is_flag = last(self.annotations, a.flag) is not None
        if not (self._optional or is_flag or self._field.has_default):
            raise self._error("a required member cannot be omitted", "make it `X | None`")
        return Member(self._field.name, Union(()), True, False if is_flag else None)

    def _flag(self, flag: a.flag) -> Member:
        if self._hint.type is not bool:
            raise self._error("flag needs a bool", "change the member's type to bool")
        # Delimiters vanish only with `None`: "IS NULL" is a false flag between "IS" and "NULL".
        stays = any(delimiters(self.annotations)) and not self._optional
        shape = self._delimited(Constant(flag.text, True, stays), self.annotations)
        return Member(self._field.name, shape, not stays, False)

    def _shape(self, hint: Hint) -> Shape:
        if hint.type in CONTAINERS:
            shape: Shape = self._collection(hint)
        else:
            shape = self._alternatives(hint)
        return self._delimited(shape, hint.annotations)

    def _delimited(self, shape: Shape, annotations: Sequence[Annotation]) -> Shape:
        prefix, suffix = delimiters(annotations)
        skip = last(annotations, a.skip)
        if not (prefix or suffix or skip):
            return shape
        regexes = skip_regexes(skip.regexes, self._where) if skip else None
        return Delimited(shape, prefix, suffix, regexes)

    def _nested(self, hint: Hint, outer: Hint, passed: tuple[type[Annotation], ...]) -> Shape:
        for annotation in hint.annotations:
            check_annotation(annotation, self._where, on_class=False)
            if isinstance(annotation, _FOR_THE_WHOLE_MEMBER):
                problem = f"{annotation.name} is on a part of the member's type"
                raise self._error(problem, "move it to an Annotated[...] around the whole type")
        inherited = [found for found in outer.annotations if isinstance(found, passed)]
        shape = self._shape(hint._replace(annotations=(*overridden(hint.annotations, inherited),)))
        self._check_all_apply(shape, hint.annotations)
        return shape

    def _collection(self, hint: Hint) -> Collection:
        if without_none(hint.arms[0])[1]:
            raise self._error("a list item cannot be None", "wrap the optional part in a class")
        item = self._nested(hint.arms[0], hint, _FOR_VALUES)
        if any(isinstance(inner, Collection) for inner in shapes_in(item)):
            raise self._error("this is a list of lists", "put an element class between the two")
        separator = last(hint.annotations, a.separator) or a.separator()
        bounds = last(hint.annotations, a.repeat) or a.repeat()
        if bounds.more is not None:
            self._declare("more", "stop", bounds.more)
        is_indented = last(hint.annotations, type(a.indented)) is not None
        return Collection(
            hint.type,
            item,
            separator.parts,
            separator.trailing,
            bounds.min,
            bounds.max,
            is_indented,
        )

    def _alternatives(self, hint: Hint) -> Shape:
        """Arms that are plain types are read together, so that two routes give one reading."""
        arms = hint.arms if hint.is_union else (Hint(hint.type),)
        plain = [arm for arm in arms if not arm.annotations and not arm.arms]
        shapes = self._plain([arm.type for arm in plain], hint.annotations)
        passed = _FOR_VALUES + _FOR_LISTS
        shapes += [self._nested(arm, hint, passed) for arm in arms if arm not in plain]
        return shapes[0] if len(shapes) == 1 else Union(tuple(shapes))

    def _plain(self, types: list[type], annotations: Sequence[Annotation]) -> list[Shape]:
        declared = last(annotations, a.pattern)
        converts = declared is not None and declared.convert is not None
        classes = [] if converts else [cls for cls in types if self._is_element(cls)]
        values = [hint for hint in types if hint not in classes]
        shapes: list[Shape] = [self._elements(classes, annotations)] if classes else []
        if declared and values:
            return [*shapes, scalars.pattern_token(declared, values, self._field.name, self._where)]
        for hint in values:
            if not scalars.is_scalar(hint):
                problem = f"{scalars.type_name(hint)} is not a type that can be read"
                remedy = "use an Element class, a list or a plain value, or pattern(..., convert=)"
                raise self._error(problem, remedy)
        return [*shapes, *scalars.plain_shapes(values, self._field.name, self._where)]

    def _is_element(self, hint: object) -> bool:
        is_class = isinstance(hint, type) and not scalars.is_scalar(hint)
        return is_class and self._hierarchy.is_element(hint)  # type: ignore[arg-type]

    def _elements(self, classes: list[type], annotations: Sequence[Annotation]) -> Elements:
        if reference := last(annotations, type(a.reference)):
            if reference.implicit:
                hint = "move it to an Annotated[...] around the whole type"
                raise self._error("an implicit reference is on a part of the member's type", hint)
            return self._namer(classes, reference.path, reference.root, self._where)
        likeliest: dict[type, Option] = {}
        for option in (found for cls in classes for found in self._hierarchy.options(cls)):
            known = likeliest.setdefault(option.cls, option)
            if known is not option and self._weight(option) > self._weight(known):
                likeliest[option.cls] = option
        floor = last(annotations, a.priority)
        name = " | ".join(cls.__name__ for cls in classes)
        return Elements(
            name, tuple(likeliest.values()), floor.value if floor else None, tuple(classes)
        )

    def _weight(self, option: Option) -> float:
        declared = [self._hierarchy.probability(parameter.cls) for parameter in option.parameters]
        return math.prod(value for value in declared if value is not None)

    def _check_all_apply(
        self, shape: Shape, annotations: Sequence[Annotation] | None = None
    ) -> None:
        kinds = {type(inner) for inner in shapes_in(shape)}
        for annotation in self.annotations if annotations is None else annotations:
            name = annotation.name
            if isinstance(annotation, _FOR_LISTS) and Collection not in kinds:
                raise self._error(f"{name} needs a list", "make the member a list[...]")
            if isinstance(annotation, a.pattern) and Token not in kinds:
                raise self._error("pattern needs a plain value", "put it on the element's class")
            if isinstance(annotation, type(a.reference)) and Elements not in kinds:
                raise self._error("a reference needs an element", "give it the type of its target")
            if isinstance(annotation, a.priority) and Elements not in kinds:
                raise self._error("priority needs an operand", "put it on the operator's class")

    def _read_probability(self) -> None:
        declared = last(self.annotations, a.probability)
        if declared is None:
            return
        value = declared.value
        if declared.frequency is not None:
            total = self._class_frequency()
            if total is None or declared.frequency > total:
                problem = f"its frequency is {declared.frequency} but its class's is {total}"
                raise self._error(problem, "give the class a probability(frequency=) as high")
            value = declared.frequency / total if total else 0.0
        self._declare("present", "absent", value)

    def _class_frequency(self) -> float | None:
        """The frequency of the class that was counted: the one that declares the probability."""
        declares, name = self._hierarchy.declares, self._field.name
        owners = [cls for cls in self._cls.__mro__ if declares(cls, name, a.probability)]
        candidates = [*owners[:1], *self._cls.__mro__]
        known = (self._hierarchy.frequency(cls) for cls in candidates)
        return next((frequency for frequency in known if frequency is not None), None)

    def _declare(self, event: str, opposite: str, value: float) -> None:
        for name, probability in ((event, value), (opposite, 1 - value)):
            parameter = Parameter(self._cls, self._field.name, name)
            self.probabilities[parameter] = float(probability)

    def _error(self, problem: str, hint: str) -> ModelError:
        return ModelError(self._where, problem, hint)
