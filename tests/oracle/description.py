"""A model as plain records. Classes refer to each other by name."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Part:
    """One literal of a prefix, suffix or separator."""

    text: str
    optional: bool = False


@dataclass(frozen=True)
class OneOf:
    """A `Literal[...]` type."""

    texts: tuple[str, ...]


@dataclass(frozen=True)
class Regex:
    """A pattern. `examples` are texts that it matches."""

    source: str
    examples: tuple[str, ...]
    every_length: bool = False
    keywords: bool = True


@dataclass(frozen=True)
class Dictionary:
    """A matcher that finds every entry (text, probability, value) that starts at a place."""

    entries: tuple[tuple[str, float, str], ...]


@dataclass(frozen=True)
class Repeat:
    """What makes a member a list."""

    min: int = 0
    max: int | None = None
    more: float | None = None
    separator: tuple[Part, ...] = ()
    trailing: bool = False
    item_prefix: tuple[Part, ...] = ()
    item_suffix: tuple[Part, ...] = ()


@dataclass(frozen=True)
class Position:
    anchor: str
    places: tuple[str, ...]
    separator: str = "after"


@dataclass(frozen=True)
class Member:
    """A flag if it has `flag`, and otherwise a union of `types`, or a list of that union."""

    name: str
    types: tuple[str | OneOf | Regex, ...] = ()
    flag: str | None = None
    optional: bool = False
    repeat: Repeat | None = None
    prefix: tuple[Part, ...] = ()
    suffix: tuple[Part, ...] = ()
    position: Position | None = None
    probability: float | None = None
    frequency: int | None = None

    @property
    def scatters(self):
        """Whether this is a floating list whose items each float by themselves."""
        floating_list = self.position and self.repeat
        return bool(floating_list) and not (self.prefix or self.suffix or self.repeat.separator)


@dataclass(frozen=True)
class Class:
    """A token if it has `pattern`, a choice if it is `abstract`, and otherwise a composite."""

    name: str
    parent: str | None = None
    abstract: bool = False
    pattern: Regex | Dictionary | None = None
    members: tuple[Member, ...] = ()
    free_order: bool = False
    composition: str | None = None
    preferred_over: str | None = None
    prefix: tuple[Part, ...] = ()
    suffix: tuple[Part, ...] = ()
    probability: float | None = None
    frequency: int | None = None


@dataclass(frozen=True)
class Model:
    """Parents come before their subclasses, and the first class is the root."""

    classes: tuple[Class, ...]
    skips_spaces: bool = True

    def __getitem__(self, name):
        return next(cls for cls in self.classes if cls.name == name)

    @property
    def root(self):
        return self.classes[0]

    def lineage(self, cls):
        """The class, its parent, and so on upwards."""
        return [cls, *self.lineage(self[cls.parent])] if cls.parent else [cls]

    def concrete(self, name):
        """The classes whose instances may stand where `name` is declared."""
        return [cls for cls in self.classes if not cls.abstract and self[name] in self.lineage(cls)]

    def members(self, cls):
        return [member for owner in reversed(self.lineage(cls)) for member in owner.members]

    def is_free_order(self, cls):
        return any(owner.free_order for owner in self.lineage(cls))

    def delimiters(self, cls):
        """The whole prefix and suffix: a composite's are inherited, and a choice's nest."""
        inherited = [owner for owner in self.lineage(cls) if not owner.abstract]
        prefix = next((owner.prefix for owner in inherited if owner.prefix), ())
        suffix = next((owner.suffix for owner in inherited if owner.suffix), ())
        for owner in self.lineage(cls):
            if owner.abstract:
                prefix, suffix = owner.prefix + prefix, suffix + owner.suffix
        return prefix, suffix

    def reachable(self):
        """The concrete classes that the root leads to."""
        found = self.concrete(self.root.name)
        for cls in found:
            for member in self.members(cls):
                for kind in member.types:
                    if isinstance(kind, str):
                        found += [other for other in self.concrete(kind) if other not in found]
        return found

    def literals(self):
        """The literals of the language."""
        parts, texts = [], set()
        for cls in self.reachable():
            prefix, suffix = self.delimiters(cls)
            parts += prefix + suffix
            for member in self.members(cls):
                parts += member.prefix + member.suffix
                if repeat := member.repeat:
                    parts += repeat.separator + repeat.item_prefix + repeat.item_suffix
                if member.flag:
                    texts.add(member.flag)
                for kind in member.types:
                    if isinstance(kind, OneOf):
                        texts.update(kind.texts)
        return texts | {part.text for part in parts}
