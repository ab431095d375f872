"""Writes a model as EBNF, in the names of its classes and members."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from modelcc.formats.productions import GrammarFile
from modelcc.model import records
from modelcc.model.annotations import LineEnd, Part, optional
from modelcc.model.records import Collection, Definition, Member, Model, Shape, Token
from modelcc.render.remarks import may_be_left_out, remarks, takes_text, token_text

_WIDTH = 100


def productions_as_ebnf(source: GrammarFile, probabilities: Mapping[Any, float]) -> str:
    rules: dict[str, list[str]] = {source.start: []}
    for production in source.productions:
        body = " ".join(production.symbols) or "()"
        if production in probabilities:  # `fit` gives none to those that derive no text.
            body += f" (* {probabilities[production]:g} *)"
        rules.setdefault(production.name, []).append(body)
    return "\n".join(_rule(name, alternatives) for name, alternatives in rules.items())


def model_as_ebnf(model: Model) -> str:
    return "\n".join(_Writer(model).rules())


def _rule(name: str, alternatives: Sequence[str], notes: Iterable[str] = ()) -> str:
    line = f"{name} = {' | '.join(alternatives)} ;"
    if len(line) > _WIDTH:
        line = f"{name} = " + f"\n{' ' * len(name)} | ".join(alternatives) + " ;"
    remark = ", ".join(notes)
    return f"{line}  (* {remark} *)" if remark else line


class _Writer:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._choices: dict[str, list[str]] = {}
        self._classes = {cls.__name__ for cls in model.definitions}

    def rules(self) -> Iterator[str]:
        """The root comes first, then the other choices among classes, then the classes."""
        root = self._choice(self._model.root)
        definitions = [found for found in self._model.definitions.values() if not found.is_written]
        rules = [_rule(d.cls.__name__, [self._body(d)], remarks(d)) for d in definitions]
        if root not in self._choices and (not definitions or root != definitions[0].cls.__name__):
            yield _rule("start", [root])
        yield from (_rule(name, options) for name, options in self._choices.items())
        yield from rules

    def _body(self, definition: Definition) -> str:
        members = [self._member(member) for member in definition.members]
        members = [_token(definition.token)] if definition.token else list(filter(None, members))
        body = " ".join(members)
        if definition.free_order and len(members) > 1:
            body = f"({' & '.join(members)})"
        return _between(definition.prefix, body, definition.suffix) or "()"

    def _member(self, member: Member) -> str:
        if not takes_text(member):
            return ""
        text = self._shape(member.shape, f"{member.name}:")
        return f"[{text}]" if may_be_left_out(member) else text

    def _shape(self, shape: Shape, label: str) -> str:
        match shape:
            case records.Delimited():
                return _between(shape.prefix, self._shape(shape.inner, label), shape.suffix)
            case Collection():
                return _repetition(shape, self._shape(shape.item, label))
            case records.Union():
                return label + _group([self._shape(arm, "") for arm in shape.arms])
            case records.Elements():
                return label + self._choice(shape)
            case records.Constant():
                return label + _part(shape.text) + "?" * shape.is_flag
        return label + _token(shape)

    def _choice(self, elements: records.Elements) -> str:
        """A base class gets a rule of its own, unless its name has another meaning already."""
        options = [self._option(option.cls) for option in elements.options]
        name = elements.name
        if not options:
            return name
        is_free = name.isidentifier() and name not in self._classes
        if is_free and options[0][0] != "@" and self._choices.setdefault(name, options) == options:
            return name
        return _group(options)

    def _option(self, cls: Any) -> str:
        if not isinstance(cls, records.Written):
            return str(cls.__name__)
        written = self._body(self._model.definitions[cls])  # type: ignore[index]
        return f"@{_group([target.__name__ for target in cls.targets])}<{written}>"


def _group(alternatives: Sequence[str]) -> str:
    return alternatives[0] if len(alternatives) == 1 else f"({' | '.join(alternatives)})"


def _repetition(shape: Collection, item: str) -> str:
    if not shape.separator:
        text = f"{item} {{{item}}}" if shape.minimum else f"{{{item}}}"
    else:
        separator = _between(shape.separator, "", ())
        text = f"{item} {{{separator} {item}}}" + (f" [{separator}]" if shape.trailing else "")
        text = text if shape.minimum else f"[{text}]"
    if shape.maximum is not None:
        return f"{text} (* {shape.minimum} to {shape.maximum} *)"
    return f"{text} (* {shape.minimum} or more *)" if shape.minimum > 1 else text


def _between(prefix: Sequence[Part], body: str, suffix: Sequence[Part]) -> str:
    return " ".join(filter(None, [*map(_part, prefix), body, *map(_part, suffix)]))


def _part(part: Part) -> str:
    match part:
        case optional():
            return f"[{_between(part.parts, '', ())}]"
        case LineEnd():
            return "NEWLINE"
        case re.Pattern():
            return f"/{part.pattern}/"
    return repr(part) if '"' in part or "'" in part else f'"{repr(part)[1:-1]}"'


def _token(token: Token) -> str:
    is_shown = isinstance(token.source, re.Pattern) and not token.description
    return token_text(token) if is_shown else f"? {token_text(token)} ?"
