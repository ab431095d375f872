"""`Annotation`: a value that works as a class decorator, in `Annotated[...]` and in a syntax."""

from typing import Any, ClassVar, Self, TypeVar, overload

from modelcc.errors import ModelError
from modelcc.model.namespace import remember_namespace

C = TypeVar("C", bound=type)

_ATTRIBUTE = "__modelcc_annotations__"


class Annotation:
    """The base of all annotations."""

    on_class: ClassVar[bool] = False
    on_member: ClassVar[bool] = False
    inherited: ClassVar[bool] = True
    takes_classes: ClassVar[bool] = False
    adds_up: ClassVar[bool] = False  # Otherwise it replaces an earlier one of its kind.

    def __new__(cls, *arguments: Any, **_: Any) -> Self:
        if arguments and isinstance(arguments[0], type) and not cls.takes_classes:
            problem = f"@{cls.__name__} has no arguments"
            raise ModelError(arguments[0].__name__, problem, f"write @{cls.__name__}(...)")
        return super().__new__(cls)

    @overload
    def __call__(self, /) -> Self: ...
    @overload
    def __call__(self, cls: C, /) -> C: ...
    def __call__(self, cls: Any = None, /) -> Any:
        """Decorates a class. With no argument, gives the annotation itself."""
        if cls is None:
            return self
        if not isinstance(cls, type):
            where = getattr(cls, "__qualname__", repr(cls))
            raise ModelError(where, f"{self.name} cannot decorate this", "put it on a class")
        remember_namespace(cls)
        setattr(cls, _ATTRIBUTE, (*declared_annotations(cls), self))
        return cls

    @property
    def name(self) -> str:
        return type(self).__name__.removeprefix("_").lower()

    def __repr__(self) -> str:
        arguments = ", ".join(f"{name}={value!r}" for name, value in vars(self).items())
        return f"{self.name}({arguments})"


def declared_annotations(cls: type) -> tuple[Annotation, ...]:
    """The decorators of this very class, innermost first."""
    return vars(cls).get(_ATTRIBUTE, ())  # type: ignore[no-any-return]
