"""Rejects the priorities of a `.lark` file under which no reading would be the best."""

from modelcc.components import unions_over_reachable
from modelcc.formats.lark_errors import LarkFile
from modelcc.formats.productions import Production

_LARGEST = 10**15  # The forest adds them up as floats, which are exact only so far.


def check_priorities(productions: list[Production], nullable: set[str], file: LarkFile) -> None:
    for found in productions:
        if abs(found.priority) > _LARGEST:
            problem = f"the priority of {found.name} is too far from 0"
            raise file.error(found.name, problem, "only the order of the sums matters")
    if any(found.priority > 0 for found in productions):
        _check_cycles(productions, nullable, file)


def _check_cycles(productions: list[Production], nullable: set[str], file: LarkFile) -> None:
    """Going round a cycle must not gain, by its own rules or by the empty ones beside them."""
    units = [(found, symbol) for found in productions for symbol in _alone(found, nullable)]
    names = dict.fromkeys(name for found in productions for name in (found.name, *found.symbols))
    numbers = {name: number for number, name in enumerate(names)}
    reach = _reach([(found.name, symbol) for found, symbol in units], numbers)
    raised = [found for found in productions if found.priority > 0]
    gaining = sum({1 << numbers[found.name] for found in raised if nullable >= {*found.symbols}})
    for found, symbol in units:
        if not reach[symbol] & 1 << numbers[found.name]:
            continue
        others = list(found.symbols)
        others.remove(symbol)
        if found.priority > 0 or any(gaining & reach[other] for other in others):
            problem = f"{found.name} can derive itself, and gain priority each time that it does"
            raise file.error(found.name, problem, "remove the cycle or the priority")


def _alone(production: Production, nullable: set[str]) -> list[str]:
    """The symbols that can take all of a production's text."""
    solid = [symbol for symbol in production.symbols if symbol not in nullable]
    return [] if len(solid) > 1 else solid or list(production.symbols)


def _reach(arcs: list[tuple[str, str]], numbers: dict[str, int]) -> dict[str, int]:
    """For each symbol, the bit set of those that the arcs lead to, itself included."""
    successors: list[list[int]] = [[] for _ in numbers]
    for source, target in arcs:
        successors[numbers[source]].append(numbers[target])
    bits = [1 << number for number in numbers.values()]
    return dict(zip(numbers, unions_over_reachable(bits, successors), strict=True))
