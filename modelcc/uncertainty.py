"""Calculi: ways of combining the factors of a reading into its score."""

from abc import ABC, abstractmethod
from numbers import Real
from typing import Any, ClassVar, Generic, TypeVar, cast

from attrs import frozen

__all__ = ["Belief", "Calculus", "Mass", "Possibility", "Probability"]

V = TypeVar("V")


class Calculus(ABC, Generic[V]):
    """Derive from this to rank readings your own way. Values have to be hashable.

    Attributes:
        neutral: The value of a reading without factors.
        monotone: Promises that combining never raises the degree. Hooks that need a whole
            reading then run on the best trees only; otherwise they run on all.
    """

    neutral: V
    monotone: ClassVar[bool] = False

    @abstractmethod
    def value(self, declared: Any) -> V:
        """The value of one factor: a declared number, or whatever an estimator returned.

        Raises:
            ValueError: This calculus cannot use it.
        """

    @abstractmethod
    def combine(self, first: V, second: V) -> V:
        """Two values together. The order and the grouping must not matter."""

    @abstractmethod
    def degree(self, value: V) -> float:
        """From 0 to 1. It orders the readings, and one of degree 0 does not exist."""

    def cast(self, value: Any, source: "Calculus[Any]") -> V:
        """The value here of a part that has another calculus."""
        return self.value(source.degree(value))

    def __repr__(self) -> str:
        return type(self).__name__


def fraction(declared: Any) -> float:
    """Raises `ValueError` unless this is a number from 0 to 1."""
    if not (isinstance(declared, float | Real) and 0 <= cast(float, declared) <= 1):
        raise ValueError(f"{declared!r} is not a number from 0 to 1")
    return float(declared)


class _OfNumbers(Calculus[float]):
    neutral = 1.0
    monotone = True

    def value(self, declared: Any) -> float:
        return fraction(declared)

    def degree(self, value: float) -> float:
        return value


class Probability(_OfNumbers):
    """The product of the factors. This is the default."""

    def combine(self, first: float, second: float) -> float:
        return first * second


class Possibility(_OfNumbers):
    """The least of the factors: a reading is as possible as its weakest part."""

    def combine(self, first: float, second: float) -> float:
        return min(first, second)


@frozen
class Mass:
    """The evidence that a reading is right, and that it is wrong. The rest is unknown."""

    support: float = 0.0
    against: float = 0.0

    def __attrs_post_init__(self) -> None:
        if fraction(self.support) + fraction(self.against) > 1 + 1e-9:
            raise ValueError(f"the masses {self.support} and {self.against} add up to more than 1")

    @property
    def unknown(self) -> float:
        return max(1 - self.support - self.against, 0.0)

    @property
    def plausibility(self) -> float:
        return 1 - self.against


class Belief(Calculus[Mass]):
    """Dempster-Shafer evidence. A number p is `Mass(support=p)`; an estimator may give any mass.

    The degree is the pignistic probability: the support, and half of what is unknown. Evidence
    in total conflict, like a factor of 0, rules the reading out.
    """

    neutral = Mass()

    def value(self, declared: Any) -> Mass:
        if isinstance(declared, Mass):
            return declared
        return Mass(fraction(declared), against=0.0 if declared else 1.0)

    def combine(self, first: Mass, second: Mass) -> Mass:
        support = first.support * (second.support + second.unknown) + first.unknown * second.support
        against = first.against * (second.against + second.unknown) + first.unknown * second.against
        agreement = support + against + first.unknown * second.unknown
        return Mass(support / agreement, against / agreement) if agreement else Mass(against=1.0)

    def degree(self, value: Mass) -> float:
        return value.support + value.unknown / 2
