"""`n + n + ...` without associativity, which has a Catalan number of readings."""

from collections import Counter
from typing import Annotated

from benchmarks.rows import Comparison, Contender, Parse, Row
from modelcc import Element, constraint, generate, prefix, probability, summary, walk


class Expression(Element): ...


@probability(0.6)
@prefix("n")
class Number(Expression): ...


@probability(0.4)
class Sum(Expression):
    left: Expression
    right: Annotated[Expression, prefix("+")]


def is_sum(expression: Expression) -> bool:
    return isinstance(expression, Sum)


def has_a_plain_operand(total: Sum, context: object) -> bool:
    return not (is_sum(total.left) and is_sum(total.right))


HOOKS = {Expression: [summary(is_sum)], Sum: [constraint(has_a_plain_operand)]}

LARK = """
?start: e
e: e "+" e -> sum | "n" -> number
%ignore " "
"""


def chain(operands: int) -> str:
    return " + ".join("n" * operands)


def build_lark() -> Parse:
    from lark import Lark

    return Lark(LARK, parser="earley", lexer="basic", ambiguity="resolve").parse


def build_count_and_best() -> Parse:
    parser = generate(Expression, syntax=HOOKS)

    def count_and_best(text: str) -> tuple[int, Expression]:
        forest = parser.parse_all(text)
        return forest.count(), forest.best().root

    return count_and_best


def census(root: Expression) -> Counter[str]:
    """All readings tie, so any tree with the right nodes is a best one."""
    return Counter(type(element).__name__.lower() for element in walk(root))


def lark_census(tree) -> Counter[str]:
    return Counter(str(node.data) for node in tree.iter_subtrees_topdown())


def written_census(text: str) -> Counter[str]:
    return Counter(number=text.count("n"), sum=text.count("+"))


BEST = Row(
    "ambiguous",
    chain,
    size=100,
    quick_size=20,
    contenders={
        "modelcc": Contender(lambda: generate(Expression).parse, census),
        "Lark Earley": Contender(build_lark, lark_census),
    },
    comparisons=[Comparison("`E + E`, 100 operands, best reading", "Lark Earley", at_least=200)],
    expected=written_census,
)

SUMMARY = Row(
    "summary",
    chain,
    size=60,
    quick_size=15,
    contenders={
        "modelcc": Contender(build_count_and_best, lambda found: (found[0], census(found[1])))
    },
    comparisons=[
        Comparison("`E + E`, 60 operands, a summary and a constraint, count and best", seconds=1)
    ],
    # Every sum but the innermost has its plain operand on the left or on the right.
    expected=lambda text: (2 ** (text.count("+") - 1), written_census(text)),
)
