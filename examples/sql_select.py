"""SQL's SELECT: aliases, joins, subqueries, and keywords in any letter case.

python examples/sql_select.py "select a from t where b between 1 and 2 and c"

A name that is spelled like a keyword needs double quotes.
"""

from __future__ import annotations

import sys
from typing import Annotated, Literal

import modelcc
from modelcc import (
    Element,
    associativity,
    flag,
    optional,
    pattern,
    prefix,
    priority,
    repeat,
    separator,
    suffix,
)

QUERY = """
-- Who spends more than most?
SELECT c.name, sum(o.total) AS spent
FROM customers c LEFT JOIN orders o ON o.customer = c.id /* also those without orders */
WHERE o.total > (select avg(total) from orders) AND c.city NOT IN ('Cork', 'L''Aquila')
GROUP BY c.name ORDER BY spent DESC LIMIT 3;
"""


def unquote(text: str) -> str:
    quote = text[0]
    return text[1:-1].replace(quote * 2, quote) if quote in "'\"" else text


def quote_string(value: str) -> str:
    return "'" + value.replace("'", "''") + "'"


Name = Annotated[str, pattern(r'[^\W\d]\w*|"(?:[^"]|"")+"', unquote, keywords=False, name="name")]
Alias = Annotated[Name | None, prefix(optional("AS"))]
Outer = Literal["LEFT OUTER", "RIGHT OUTER", "FULL OUTER"]
Not = Annotated[bool, flag("NOT")]


class Expression(Element): ...


Expressions = Annotated[list[Expression], separator(","), repeat(min=1)]


@pattern(r"(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?(?![\w.])")
class Number(Expression):
    value: int | float


@pattern(r"'(?:[^']|'')*'", unquote, format=quote_string)
class String(Expression):
    value: str


@prefix("NULL")
class Null(Expression): ...


class Column(Expression):
    table: Annotated[Name | None, suffix(".")]
    name: Name


class Star(Element):
    table: Annotated[Name | None, suffix(".")]
    star: Literal["*"]


@suffix(")")
class Call(Expression):
    function: Annotated[Name, suffix("(")]
    distinct: Annotated[bool, flag("DISTINCT")]
    arguments: Annotated[list[Expression | Star], separator(",")]


@prefix("(")
@suffix(")")
class Group(Expression):
    inner: Expression


@prefix("(")
@suffix(")")
class Subquery(Expression):
    query: Query


@prefix("EXISTS")
class Exists(Expression):
    subquery: Subquery


class When(Element):
    condition: Annotated[Expression, prefix("WHEN")]
    result: Annotated[Expression, prefix("THEN")]


@prefix("CASE")
@suffix("END")
class Case(Expression):
    subject: Expression | None
    branches: Annotated[list[When], repeat(min=1)]
    otherwise: Annotated[Expression | None, prefix("ELSE")]


@priority(1)
@associativity("left")
class Or(Expression):
    left: Expression
    right: Annotated[Expression, prefix("OR")]


@priority(2)
@associativity("left")
class And(Expression):
    left: Expression
    right: Annotated[Expression, prefix("AND")]


@priority(3)
@prefix("NOT")
class Negation(Expression):
    operand: Expression


@priority(4)
@associativity("left")
class Predicate(Expression):
    """Its subclasses inherit its priority and associativity."""


class Equality(Predicate):
    left: Expression
    operator: Literal["=", "<>", "!=", "LIKE", "NOT LIKE"]
    right: Expression


@suffix("NULL")
class IsNull(Predicate):
    operand: Annotated[Expression, suffix("IS")]
    negated: Not


class Between(Predicate):
    operand: Expression
    negated: Not
    low: Annotated[Expression, prefix("BETWEEN"), priority(5)]
    high: Annotated[Expression, prefix("AND")]


class In(Predicate):
    operand: Expression
    negated: Not
    among: Annotated[Query | Values, prefix("IN", "("), suffix(")")]


class Values(Element):
    values: Expressions


@priority(5)
@associativity("left")
class Comparison(Expression):
    left: Expression
    operator: Literal["<", "<=", ">", ">="]
    right: Expression


@priority(6)
@associativity("left")
class Sum(Expression):
    left: Expression
    operator: Literal["+", "-"]
    right: Expression


@priority(7)
@associativity("left")
class Product(Expression):
    left: Expression
    operator: Literal["*", "/", "%"]
    right: Expression


@priority(8)
@associativity("left")
class Concatenation(Expression):
    left: Expression
    right: Annotated[Expression, prefix("||")]


@priority(9)
class Signed(Expression):
    sign: Literal["+", "-"]
    operand: Expression


class Table(Element):
    name: Name
    alias: Alias


class DerivedTable(Element):
    subquery: Subquery
    alias: Alias


class Join(Element):
    kind: Literal["INNER", "CROSS", "LEFT", "RIGHT", "FULL"] | Outer | None
    table: Annotated[Table | DerivedTable, prefix("JOIN")]
    on: Annotated[Expression | None, prefix("ON")]
    using: Annotated[
        list[Name] | None, prefix("USING", "("), separator(","), repeat(min=1), suffix(")")
    ]


class Source(Element):
    first: Table | DerivedTable
    joins: list[Join]


class Result(Element):
    value: Expression
    alias: Alias


@prefix("SELECT")
class Select(Element):
    distinct: Annotated[bool, flag("DISTINCT")]
    results: Annotated[list[Result | Star], separator(","), repeat(min=1)]
    sources: Annotated[list[Source] | None, prefix("FROM"), separator(","), repeat(min=1)]
    where: Annotated[Expression | None, prefix("WHERE")]
    group_by: Annotated[Expressions | None, prefix("GROUP", "BY")]
    having: Annotated[Expression | None, prefix("HAVING")]


class Compound(Element):
    operator: Literal["UNION", "UNION ALL", "INTERSECT", "EXCEPT"]
    select: Select


class Ordering(Element):
    value: Expression
    direction: Literal["ASC", "DESC"] | None = "ASC"


@prefix("LIMIT")
class Limit(Element):
    count: Expression
    offset: Annotated[Expression | None, prefix("OFFSET")]


class Query(Element):
    select: Select
    compounds: list[Compound]
    order_by: Annotated[list[Ordering] | None, prefix("ORDER", "BY"), separator(","), repeat(min=1)]
    limit: Limit | None


@suffix(optional(";"))
class Statement(Element):
    query: Query


parser = modelcc.generate(
    Statement, skip=[r"\s+", r"--[^\n]*", r"/\*[\s\S]*?\*/"], ignore_case=True
)

if __name__ == "__main__":
    for text in sys.argv[1:] or [QUERY]:
        try:
            statement = parser.parse(text)
        except modelcc.ParseError as error:
            sys.exit(str(error))
        print(modelcc.format_tree(statement))
        print(parser.unparse(statement))
