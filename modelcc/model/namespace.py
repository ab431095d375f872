"""The names that a class could see where it was defined, for its postponed annotations."""

import sys
from collections import ChainMap
from collections.abc import Iterator, Mapping
from types import FrameType
from typing import Any

_ATTRIBUTE = "__modelcc_namespace__"
_CLASS_MACHINERY = ("modelcc.model.", "attr.", "abc", "types", "typing")


class Namespace:
    """A module's globals, and the frames of the functions around a class statement.

    Frames are kept, not copies of their locals, since a forward reference names a class that
    does not exist yet. They are let go at the first `generate` that reads the class.
    """

    def __init__(self, module: dict[str, Any] | None = None, frames: list[FrameType] | None = None):
        self.module = module
        self.frames = frames or []
        self.in_function = bool(frames)
        self._locals: list[dict[str, Any]] = []

    def __reduce__(self) -> tuple[Any, ...]:
        return Namespace, ()  # For cloudpickle, which sends a class with all its attributes.

    def locals(self) -> list[dict[str, Any]]:
        return [dict(frame.f_locals) for frame in self.frames] or self._locals

    def release(self) -> None:
        self._locals, self.frames = self.locals(), []


def remember_namespace(cls: type) -> None:
    """Call while the class statement runs."""
    if _ATTRIBUTE in vars(cls):
        return
    frame = defining_frame()
    frames = _enclosing_frames(cls)
    if frame.f_locals is not frame.f_globals and frame not in frames:
        frames.insert(0, frame)
    setattr(cls, _ATTRIBUTE, Namespace(frame.f_globals, frames))


def defining_frame() -> FrameType:
    """The user's frame in which a class is being made."""
    return next(frame for frame in _stack() if not _is_machinery(frame))


def release_namespace(cls: type) -> None:
    for base in cls.__mro__:
        _namespace(base).release()


def module_names(cls: type) -> dict[str, Any]:
    module = _namespace(cls).module
    return module or getattr(sys.modules.get(cls.__module__), "__dict__", {})


def local_names(cls: type) -> Mapping[str, Any]:
    nested = {name: value for name, value in vars(cls).items() if isinstance(value, type)}
    scopes = _namespace(cls).locals() or [dict(f.f_locals) for f in _enclosing_frames(cls)]
    return ChainMap(nested, {cls.__name__: cls}, *scopes)


def latest_definition(cls: type) -> type:
    """The module-level class that has taken this one's name, or else the class itself."""
    if "." in cls.__qualname__ or _namespace(cls).in_function:
        return cls
    latest = module_names(cls).get(cls.__name__)
    if isinstance(latest, type) and _full_name(latest) == _full_name(cls):
        return latest
    return cls


def _full_name(cls: type) -> tuple[str, str]:
    return cls.__module__, cls.__qualname__


def _namespace(cls: type) -> Namespace:
    return vars(cls).get(_ATTRIBUTE) or Namespace()


def _stack() -> Iterator[FrameType]:
    frame: FrameType | None = sys._getframe(1)
    while frame is not None:
        yield frame
        frame = frame.f_back


def _is_machinery(frame: FrameType) -> bool:
    module = frame.f_globals.get("__name__", "")
    return any(module == n or (n[-1] == "." and module.startswith(n)) for n in _CLASS_MACHINERY)


def _enclosing_frames(cls: type) -> list[FrameType]:
    if "." not in cls.__qualname__:
        return []
    return [f for f in _stack() if cls.__qualname__.startswith(f.f_code.co_qualname + ".")]
