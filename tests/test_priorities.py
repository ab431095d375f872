"""Random operator tables against precedence climbing."""

import attrs
import pytest
from hypothesis import given, note
from hypothesis import strategies as st

from modelcc import ParseError, span
from tests.oracle.classes import HEADER, build_parser
from tests.oracle.climbing import ATOM, Operator, Rejected, climb
from tests.oracle.strategies import SEEDED

SYMBOLS = {"infix": "+-*^", "prefix": "-~@", "postfix": "!?"}

COMMON = f"""
class Expression(Element): ...

@pattern({ATOM!r})
class Atom(Expression): ...

@prefix("(")
@suffix(")")
class Group(Expression):
    inner: Expression
"""


@st.composite
def tables(draw):
    """Only one kind of unary operator may lack an associativity, so every meeting is decided."""
    may_lack = draw(st.sampled_from(["prefix", "postfix"]))
    table = []
    for fixity, symbols in SYMBOLS.items():
        sides = ["left", "right", "left", "right", "none", *[None] * 3 * (fixity == may_lack)]
        for symbol in symbols[: draw(st.integers(fixity == "infix", len(symbols)))]:
            level, side = draw(st.integers(0, 4)), draw(st.sampled_from(sides))
            table.append(Operator(symbol, fixity, level, side))
    return table


@st.composite
def expressions(draw, table, depth=1):
    def some(fixity, least, most):
        symbols = [op.symbol for op in table if op.fixity == fixity]
        return (
            draw(st.lists(st.sampled_from(symbols), min_size=least, max_size=most))
            if symbols
            else []
        )

    tokens = []
    for infix in [*some("infix", depth, 4), None]:
        grouped = depth and draw(st.integers(0, 7)) == 7
        operand = ["(", *draw(expressions(table, depth - 1)), ")"] if grouped else [ATOM]
        tokens += [*some("prefix", 0, 2), *operand, *some("postfix", 0, 2), infix]
    return tokens[:-1]


def decorators(op):
    sided = f"@associativity({op.associativity!r})\n" if op.associativity else ""
    return f"@priority({op.priority})\n{sided}"


def operator_class(index, op):
    members = {
        "infix": f"left: Expression; right: Annotated[Expression, prefix({op.symbol!r})]",
        "prefix": f"operand: Annotated[Expression, prefix({op.symbol!r})]",
        "postfix": f"operand: Annotated[Expression, suffix({op.symbol!r})]",
    }
    return f"{decorators(op)}class Operation{index}(Expression):\n    {members[op.fixity]}\n"


def as_classes(table):
    return [operator_class(index, op) for index, op in enumerate(table)]


def as_operator_members(table):
    members = {
        "infix": "left: Expression; operator: Infix; right: Expression",
        "prefix": "operator: Prefix; operand: Expression",
        "postfix": "operand: Expression; operator: Postfix",
    }
    blocks = []
    for fixity in dict.fromkeys(op.fixity for op in table):
        blocks.append(f"class {fixity.title()}(Element): ...\n")
        blocks.append(f"class {fixity.title()}Operation(Expression):\n    {members[fixity]}\n")
    for index, op in enumerate(table):
        spelling = f"pattern(r'\\{op.symbol}')" if index % 2 else f"prefix({op.symbol!r})"
        blocks.append(f"{decorators(op)}@{spelling}\nclass Sign{index}({op.fixity.title()}): ...\n")
    return blocks


def as_both(table):
    return as_classes(table[::2]) + as_operator_members(table[1::2])


def tree_of(element):
    """Nested tuples of the element's members and of the text around them."""
    whole = span(element)
    pieces, offset = [], whole.start
    for child in attrs.astuple(element, recurse=False):
        pieces += [*whole.text[offset - whole.start : span(child).start - whole.start].split()]
        pieces.append(tree_of(child))
        offset = span(child).end
    pieces += whole.text[offset - whole.start :].split()
    return pieces[0] if len(pieces) == 1 else tuple(pieces)


@pytest.mark.parametrize("spell", [as_classes, as_operator_members, as_both])
def test_priorities_leave_the_one_reading_that_precedence_climbing_gives(spell):
    @SEEDED
    @given(tables(), st.data())
    def run(table, data):
        program = "\n".join([HEADER, COMMON, *spell(table), "parser = generate(Expression)"])
        note(program)
        parser = build_parser(program)
        for _ in range(5):
            tokens = data.draw(expressions(table))
            text = " ".join(tokens)
            note(f"text = {text!r}")
            try:
                expected = climb(table, tokens)
            except Rejected:
                with pytest.raises(ParseError):
                    parser.parse_all(text)
            else:
                assert [tree_of(reading.root) for reading in parser.parse_all(text).top(2)] == [
                    expected
                ]
                assert tree_of(parser.parse(text)) == expected

    run()
