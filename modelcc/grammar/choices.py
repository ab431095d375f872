"""A grammar as a set of choices, each with probabilities that sum to 1.

Learning counts these choices, and prediction and sampling make them. A class's probability is the
same wherever it stands, so the model is compiled again with a parameter for each thing that each
member can be. In a grammar file, each rule is a choice among its productions.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

from modelcc.grammar.compiler import compile_model
from modelcc.grammar.data import Edge, Grammar, Rule, Step
from modelcc.model.records import (
    Collection,
    Constant,
    Delimited,
    Elements,
    Model,
    Parameter,
    Shape,
    Token,
    Union,
    Written,
    undelimited,
)

Choices: TypeAlias = dict[str, dict[str, Parameter]]
"""Each choice by its name, with the parameter of each of its options by theirs."""

_KINDS = dict.fromkeys(("present", "absent", "empty"), " present")
_KINDS |= dict.fromkeys(("more", "stop"), " more")


def as_choices(grammar: Grammar) -> Grammar:
    """The declared probabilities are normalised, and options without one are equally likely."""
    if grammar.weights is not None:
        return grammar
    declared = dict(grammar.probabilities)
    if isinstance(grammar.source, Model):
        model = _with_choices(grammar.source, declared)
        skip = grammar.skippings[grammar.outer_skipping].regexes
        grammar = compile_model(model, skip, grammar.ignore_case)._replace(source=grammar.source)
        grammar = _with_empty_lists_apart(grammar, declared)
    shares: dict[Parameter, float] = {}
    for options in choices_of(grammar).values():
        weights = [declared.get(parameter, 1.0) for parameter in options.values()]
        shares |= dict(zip(options.values(), normalized(weights), strict=True))
    return grammar._replace(probabilities=shares)


def normalized(weights: Sequence[float]) -> list[float]:
    total = sum(weights)
    return [weight / total if total else 0.0 for weight in weights]


def with_edges(grammar: Grammar, changed: Callable[[Edge], Edge]) -> Grammar:
    rules = (Rule(rule.name, tuple(map(changed, rule.edges))) for rule in grammar.rules)
    return grammar._replace(rules=tuple(rules))


def choices_of(grammar: Grammar) -> Choices:
    """Of a grammar that `as_choices` gave. Classes of one name are numbered."""
    edges = (edge for rule in grammar.rules for edge in rule.edges)
    found: dict[tuple[type | None, str], dict[str, Parameter]] = defaultdict(dict)
    for parameter in dict.fromkeys(p for edge in edges for p in edge.parameters):
        if not isinstance(parameter, Parameter):
            production: Any = parameter
            options = found[None, production.name]
            options[_unused(" ".join(production.symbols), options)] = production
        elif parameter.cls is not object:
            cls, member, event = parameter
            name = f"{cls.__name__}.{member}{_KINDS.get(event, '')}"
            found[cls, name][event.removeprefix("is ")] = parameter
    choices: Choices = {}
    for (_, name), options in found.items():
        choices[_unused(name, choices)] = options
    return choices


def _unused(name: str, taken: Mapping[str, Any]) -> str:
    number, unused = 1, name
    while unused in taken:
        number += 1
        unused = f"{name} #{number}"
    return unused


def _with_choices(model: Model, declared: dict[Parameter, float]) -> Model:
    """Adds the weights of the new parameters to `declared`."""
    definitions = dict(model.definitions)
    for cls, definition in model.definitions.items():
        members = [
            m._replace(shape=_Options(cls, m.name, declared).marked(m.shape))
            for m in definition.members
        ]
        definitions[cls] = definition._replace(members=tuple(members))
    root: Any = _Options(model.root.declared[0], "(root)", declared).marked(model.root)
    return model._replace(root=root, definitions=definitions)


def _with_empty_lists_apart(grammar: Grammar, declared: dict[Parameter, float]) -> Grammar:
    """`None` and `()` both count as absent, but as options they have to share that weight."""

    def apart(edge: Edge) -> Edge:
        if edge.step != Step.NOTHING or edge.slot < 0 or edge.owner < 0:
            return edge
        blueprint = grammar.elements[edge.owner]
        name = blueprint.slots[edge.slot].member
        if not any(m.name == name and m.optional for m in blueprint.definition.members):
            return edge
        absent = Parameter(blueprint.definition.cls, name, "absent")
        empty = absent._replace(event="empty")
        if empty not in declared:
            declared[empty] = declared[absent] = declared.get(absent, 1.0) / 2
        return edge._replace(parameters=tuple(empty if p == absent else p for p in edge.parameters))

    return with_edges(grammar, apart)


class _Options:
    """Gives a parameter to each thing that one member can be."""

    def __init__(self, cls: type, member: str, declared: dict[Parameter, float]) -> None:
        self._cls, self._member, self._declared = cls, member, declared
        self._names: dict[str, None] = {}

    def marked(self, shape: Shape) -> Shape:
        """A member that can be only one thing makes no choice, and gets no parameter."""
        marked = self._marked(shape)
        return marked if len(self._names) > 1 else self._marked(shape, is_only=True)

    def _marked(self, shape: Shape, is_only: bool = False) -> Shape:
        match shape:
            case Union():
                return Union(tuple(self._arm(arm, is_only) for arm in shape.arms))
            case Collection():
                return shape._replace(item=self._marked(shape.item, is_only))
            case Delimited():
                return shape._replace(inner=self._marked(shape.inner, is_only))
            case Elements() if not any(isinstance(option.cls, Written) for option in shape.options):
                return self._classes(shape, is_only)
        return shape if is_only else Delimited(shape, choice=self._new(_name_of(shape), 1.0))

    def _classes(self, elements: Elements, is_only: bool) -> Elements:
        weights, options = _down_the_hierarchy(elements, self._declared), []
        for option, weight in zip(elements.options, weights, strict=True):
            parameters = () if is_only else (self._new(option.cls.__name__, weight),)
            options.append(option._replace(parameters=parameters))
        return elements._replace(options=tuple(options))

    def _arm(self, arm: Shape, is_only: bool) -> Shape:
        """Being a list is one option, and what each of its items is another choice."""
        if not isinstance(undelimited(arm), Collection):
            return self._marked(arm, is_only)
        choice = None if is_only else self._new("a list", 1.0)
        member = f"{self._member} item" + (f" {len(self._names)}" if len(self._names) > 1 else "")
        return Delimited(_Options(self._cls, member, self._declared).marked(arm), choice=choice)

    def _new(self, name: str, weight: float) -> Parameter:
        name = _unused(name, self._names)
        self._names[name] = None
        parameter = Parameter(self._cls, self._member, f"is {name}")
        self._declared[parameter] = weight
        return parameter


def _name_of(shape: Token | Constant | Elements) -> str:
    if isinstance(shape, Token):
        return shape.description or "a token"
    return repr(shape.text) if isinstance(shape, Constant) else f"a reference to {shape.name}"


def _down_the_hierarchy(elements: Elements, declared: Mapping[Any, float]) -> list[float]:
    """A class shares its weight out among its subclasses, and itself unless it is abstract."""
    paths = [(*option.parameters, None) for option in elements.options]
    totals: dict[Any, float] = defaultdict(float)
    for step in dict.fromkeys(path[: n + 1] for path in paths for n in range(1, len(path))):
        totals[step[:-1]] += declared.get(step[-1], 1.0)
    return [
        math.prod(declared.get(step, 1.0) / (totals[path[:n]] or 1) for n, step in enumerate(path))
        for path in paths
    ]
