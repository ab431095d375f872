"""Evaluates type hints into a plain tree, through strings, aliases, unions and `Annotated`."""

import builtins
import re
import types
import typing
from collections import ChainMap
from collections.abc import Mapping
from typing import Annotated, Any, ForwardRef, NamedTuple, get_args, get_origin

from modelcc.errors import ModelError
from modelcc.model.annotations import NEWLINE, optional
from modelcc.model.base import Annotation
from modelcc.model.fields import CONTAINERS
from modelcc.model.namespace import latest_definition, local_names, module_names

_DEEPEST_HINT = 50


class Hint(NamedTuple):
    """A type with its annotations. A union has arms; a collection has one arm, its item."""

    type: Any
    arms: tuple["Hint", ...] = ()
    annotations: tuple[Annotation, ...] = ()

    @property
    def is_union(self) -> bool:
        return self.type is typing.Union

    @property
    def is_none(self) -> bool:
        return self.type is types.NoneType


class HintReader:
    """Reads the hints of one member, in the names that its declaring class could see."""

    def __init__(self, owner: type, where: str, model_classes: Mapping[str, type]) -> None:
        self._owner = owner
        self._where = where
        self._model_classes = model_classes

    def read(self, hint: Any, depth: int = 0) -> Hint:
        if depth > _DEEPEST_HINT:
            raise self._error("its type alias contains itself", "put an element class in between")
        if (meaning := self._meaning(hint)) is not hint:
            return self.read(meaning, depth + 1)
        origin, arguments = get_origin(hint), get_args(hint)
        if origin is Annotated:
            inner = self.read(arguments[0], depth + 1)
            return inner._replace(annotations=inner.annotations + self._ours(arguments[1:]))
        if origin in (typing.Union, types.UnionType):
            return _union([self.read(arm, depth + 1) for arm in arguments])
        if origin in CONTAINERS or hint in CONTAINERS:
            item = self._item(origin or hint, arguments)
            return Hint(origin, (self.read(item, depth + 1),))
        if isinstance(hint, type) and latest_definition(self._owner) is self._owner:
            hint = latest_definition(hint)
        return Hint(hint)

    def _meaning(self, hint: Any) -> Any:
        """What a name, an alias or a qualifier stands for."""
        if isinstance(hint, str | ForwardRef):
            return self._evaluate(hint if isinstance(hint, str) else hint.__forward_arg__)
        if isinstance(hint, typing.NewType):
            return hint.__supertype__
        if type(hint).__name__ == "TypeAliasType":
            return hint.__value__
        if get_origin(hint) is typing.Final:
            return get_args(hint)[0]
        return types.NoneType if hint is None else hint

    def _evaluate(self, source: str) -> Any:
        module = module_names(self._owner)
        scopes: Any = (local_names(self._owner), module, vars(builtins), self._model_classes)
        try:
            return eval(source, module, ChainMap(*scopes))
        except NameError as error:
            hint = "define or import it before calling generate, outside `if TYPE_CHECKING`"
            raise self._error(f"the name {error.name!r} is not defined", hint) from None
        except (TypeError, AttributeError, SyntaxError) as error:
            raise self._error(f"{source!r} is not a type ({error})", "mend the hint") from None

    def _item(self, container: type, arguments: tuple[Any, ...]) -> Any:
        name = container.__name__
        example = "tuple[Item, ...]" if container is tuple else f"{name}[Item]"
        if not arguments:
            problem = f"the {name} does not say what it contains"
            raise self._error(problem, f"give it an item type, such as {example}")
        if arguments[1:] != ((...,) if container is tuple else ()):
            problem = f"a {name} of fixed length is not a member type"
            raise self._error(problem, f"write {example}, or a class with one member per item")
        return arguments[0]

    def _ours(self, metadata: tuple[Any, ...]) -> tuple[Annotation, ...]:
        """Other libraries' metadata is left alone, but not what is surely a slip."""
        for item in metadata:
            if item is None:
                problem = "an annotation is None, as when a field has an annotation's name"
                raise self._error(problem, "write it with its module, as in modelcc.key")
            if isinstance(item, type) and issubclass(item, Annotation):
                raise self._error(f"{item.__name__} has no arguments", f"call {item.__name__}(...)")
            if item is NEWLINE or isinstance(item, re.Pattern):
                hint = "put it inside prefix(...), suffix(...), separator(...) or pattern(...)"
                raise self._error(f"{item!r} is not an annotation", hint)
            if isinstance(item, optional):
                hint = "use it inside prefix(...) or suffix(...); an optional member is `X | None`"
                raise self._error("optional(...) is not an annotation", hint)
        return tuple(item for item in metadata if isinstance(item, Annotation))

    def _error(self, problem: str, hint: str) -> ModelError:
        return ModelError(self._where, problem, hint)


def _union(arms: list[Hint]) -> Hint:
    """Flattens nested unions. `None` is lifted out of annotated ones, so it is always on top."""
    flat: list[Hint] = []
    for arm in arms:
        if arm.is_union and not arm.annotations:
            flat += arm.arms
        else:
            present, is_optional = without_none(arm)
            flat += [present, Hint(types.NoneType)] if is_optional else [arm]
    return Hint(typing.Union, tuple(flat))


def without_none(hint: Hint) -> tuple[Hint, bool]:
    """The hint for the present case, and whether `None` was an arm."""
    arms = tuple(arm for arm in hint.arms if not arm.is_none)
    if not hint.is_union or len(arms) == len(hint.arms):
        return hint, False
    if len(arms) == 1:
        return arms[0]._replace(annotations=arms[0].annotations + hint.annotations), True
    return hint._replace(arms=arms), True
