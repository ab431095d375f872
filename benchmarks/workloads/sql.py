"""SQL with some fifty keywords, written in any case."""

import random
import re
from typing import Annotated, Literal

from benchmarks.peers import beside_lark
from modelcc import (
    Element,
    associativity,
    flag,
    generate,
    optional,
    pattern,
    prefix,
    priority,
    repeat,
    separator,
    suffix,
)

COMMAS = separator(",")
SOME = repeat(min=1)


class Expression(Element): ...


@pattern(r"\d+")
class Number(Expression):
    value: int


@pattern(r"'[^']*(?:''[^']*)*'")
class String(Expression):
    text: str


@prefix("NULL")
class Null(Expression): ...


class Column(Expression):
    path: Annotated[list[str], separator("."), SOME]


class Call(Expression):
    function: Annotated[str, suffix("(")]
    distinct: Annotated[bool, flag("DISTINCT")]
    arguments: Annotated[list[Expression], COMMAS, suffix(")")]


@prefix("(")
@suffix(")")
class Group(Expression):
    inner: Expression


@prefix("EXISTS", "(")
@suffix(")")
class Exists(Expression):
    query: "Select"


class When(Element):
    condition: Annotated[Expression, prefix("WHEN")]
    result: Annotated[Expression, prefix("THEN")]


@prefix("CASE")
@suffix("END")
class Case(Expression):
    branches: Annotated[list[When], SOME]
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
class Not(Expression):
    operand: Expression


@priority(4)
@associativity("none")
class Comparison(Expression):
    left: Expression
    sign: Literal["=", "<>", "<", "<=", ">", ">=", "LIKE"]
    right: Expression


@priority(4)
@associativity("none")
class Between(Expression):
    operand: Expression
    low: Annotated[Expression, prefix("BETWEEN"), priority(5)]
    high: Annotated[Expression, prefix("AND")]


@priority(4)
@associativity("none")
class In(Expression):
    operand: Expression
    choices: Annotated[list[Expression], prefix("IN", "("), COMMAS, SOME, suffix(")")]


@priority(4)
@associativity("none")
class IsNull(Expression):
    operand: Expression
    test: Literal["IS NULL", "IS NOT NULL"]


@priority(5)
@associativity("left")
class Sum(Expression):
    left: Expression
    sign: Literal["+", "-"]
    right: Expression


@priority(6)
@associativity("left")
class Product(Expression):
    left: Expression
    sign: Literal["*", "/"]
    right: Expression


class Output(Element):
    value: Expression
    alias: Annotated[str | None, prefix("AS")]


class Table(Element):
    name: str
    alias: Annotated[str | None, prefix(optional("AS"))]


class Join(Element):
    kind: Literal["INNER", "LEFT", "RIGHT", "FULL"] | None
    table: Annotated[Table, prefix("JOIN")]
    condition: Annotated[Expression, prefix("ON")]


class Ordering(Element):
    value: Expression
    direction: Literal["ASC", "DESC"] | None


class Statement(Element): ...


@prefix("SELECT")
class Select(Statement):
    distinct: Annotated[bool, flag("DISTINCT")]
    outputs: Annotated[list[Output], COMMAS, SOME]
    table: Annotated[Table, prefix("FROM")]
    joins: list[Join]
    where: Annotated[Expression | None, prefix("WHERE")]
    groups: Annotated[list[Expression] | None, prefix("GROUP", "BY"), COMMAS, SOME]
    having: Annotated[Expression | None, prefix("HAVING")]
    order: Annotated[list[Ordering] | None, prefix("ORDER", "BY"), COMMAS, SOME]
    limit: Annotated[int | None, prefix("LIMIT")]
    offset: Annotated[int | None, prefix("OFFSET")]


class Values(Element):
    values: Annotated[list[Expression], prefix("("), COMMAS, SOME, suffix(")")]


@prefix("INSERT", "INTO")
class Insert(Statement):
    table: str
    columns: Annotated[list[str], prefix("("), COMMAS, SOME, suffix(")")]
    rows: Annotated[list[Values], prefix("VALUES"), COMMAS, SOME]


class Assignment(Element):
    column: str
    value: Annotated[Expression, prefix("=")]


@prefix("UPDATE")
class Update(Statement):
    table: str
    assignments: Annotated[list[Assignment], prefix("SET"), COMMAS, SOME]
    where: Annotated[Expression | None, prefix("WHERE")]


@prefix("DELETE", "FROM")
class Delete(Statement):
    table: str
    where: Annotated[Expression | None, prefix("WHERE")]


class Definition(Element):
    name: str
    type: Literal["INTEGER", "TEXT", "REAL", "BOOLEAN", "TIMESTAMP"]
    primary: Annotated[bool, flag("PRIMARY KEY")]
    unique: Annotated[bool, flag("UNIQUE")]
    references: Annotated[str | None, prefix("REFERENCES")]
    default: Annotated[Expression | None, prefix("DEFAULT")]


@prefix("CREATE", "TABLE")
class Create(Statement):
    table: str
    columns: Annotated[list[Definition], prefix("("), COMMAS, SOME, suffix(")")]


class Script(Element):
    statements: list[Annotated[Statement, suffix(";")]]


LARK = r"""
?start: script
script: ((select | insert | update | delete | create) ";")*
select: "SELECT"i FLAG_DISTINCT? _list{output} "FROM"i table join* _where? _groups? _having? _tail
_where: "WHERE"i or
_groups: "GROUP"i "BY"i _list{or}
_having: "HAVING"i or
_tail: ("ORDER"i "BY"i _list{ordering})? ("LIMIT"i INT)? ("OFFSET"i INT)?
output: or ("AS"i NAME)?
table: NAME ("AS"i? NAME)?
join: (KEYWORD_INNER | KEYWORD_LEFT | KEYWORD_RIGHT | KEYWORD_FULL)? "JOIN"i table "ON"i or
ordering: or (KEYWORD_ASC | KEYWORD_DESC)?
insert: "INSERT"i "INTO"i NAME "(" _list{NAME} ")" "VALUES"i _list{values}
values: "(" _list{or} ")"
update: "UPDATE"i NAME "SET"i _list{assignment} _where?
assignment: NAME "=" or
delete: "DELETE"i "FROM"i NAME _where?
create: "CREATE"i "TABLE"i NAME "(" _list{definition} ")"
definition: NAME KEYWORD_TYPE FLAG_PRIMARY? FLAG_UNIQUE? ("REFERENCES"i NAME)? ("DEFAULT"i or)?
?or: and | or "OR"i and
?and: negation | and "AND"i negation
?negation: comparison | "NOT"i negation -> not
?comparison: sum
           | sum (COMPARISON | KEYWORD_LIKE) sum
           | sum "BETWEEN"i sum "AND"i sum -> between
           | sum "IN"i "(" _list{or} ")" -> in
           | sum KEYWORD_IS_NULL -> is_null
?sum: product | sum ADDITIVE product
?product: atom | product MULTIPLICATIVE atom
?atom: INT -> number | STRING -> string | "NULL"i -> null | NAME ("." NAME)* -> column
     | NAME "(" FLAG_DISTINCT? _list{or}? ")" -> call | "(" or ")" -> group
     | "EXISTS"i "(" select ")" -> exists | "CASE"i when+ ("ELSE"i or)? "END"i -> case
when: "WHEN"i or "THEN"i or
_list{item}: item ("," item)*
FLAG_DISTINCT: "DISTINCT"i
FLAG_PRIMARY.2: /PRIMARY\s+KEY/i
FLAG_UNIQUE: "UNIQUE"i
KEYWORD_INNER: "INNER"i
KEYWORD_LEFT: "LEFT"i
KEYWORD_RIGHT: "RIGHT"i
KEYWORD_FULL: "FULL"i
KEYWORD_ASC: "ASC"i
KEYWORD_DESC: "DESC"i
KEYWORD_LIKE: "LIKE"i
KEYWORD_IS_NULL.2: /IS\s+(NOT\s+)?NULL\b/i
KEYWORD_TYPE: /INTEGER|TEXT|REAL|BOOLEAN|TIMESTAMP/i
COMPARISON: /<>|[<>]=?|=/
ADDITIVE: /[-+]/
MULTIPLICATIVE: /[*\/]/
INT: /\d+/
STRING: /'[^']*(?:''[^']*)*'/
NAME: /[^\W\d]\w*/
%ignore /\s+/
"""

TABLES = ["orders", "customers", "invoices", "order_items", "settings", "products"]
COLUMNS = [
    *("id", "name", "price", "quantity", "created_at", "updated_at", "order_id", "status"),
    *("description", "selected", "end_date", "notes", "email", "country"),
]
STRINGS = ["'open'", "'shipped'", "'%son'", "'O''Brien'", "'2024-03-09'", "'select one'"]


class Writer:
    """Random statements with their keywords in capitals."""

    def __init__(self, rng: random.Random) -> None:
        self.rng = rng

    def maybe(self, chance: float, text: str) -> str:
        return text if self.rng.random() < chance else ""

    def some(self, make, most: int, between: str = ", ") -> str:
        return between.join(make() for _ in range(self.rng.randint(1, most)))

    def constant(self) -> str:
        return self.rng.choice([*STRINGS, "NULL", *map(str, self.rng.sample(range(5000), 7))])

    def column(self) -> str:
        return self.maybe(0.5, self.rng.choice("abc") + ".") + self.rng.choice(COLUMNS)

    def value(self) -> str:
        roll = self.rng.random()
        if roll < 0.1:
            function = self.rng.choice(["count", "sum", "max", "lower"])
            return f"{function}({self.maybe(0.2, 'DISTINCT ')}{self.value()})"
        if roll < 0.22:
            return f"{self.value()} {self.rng.choice('+-*/')} {self.value()}"
        if roll < 0.24:
            return f"CASE WHEN {self.test()} THEN {self.constant()} ELSE {self.value()} END"
        return self.column() if roll < 0.8 else self.constant()

    def test(self) -> str:
        roll = self.rng.random()
        if roll < 0.03:
            return f"{self.maybe(0.5, 'NOT ')}EXISTS ({self.select()})"
        if roll < 0.1:
            return f"({self.test()} OR {self.test()})"
        if roll < 0.2:
            return f"{self.column()} BETWEEN {self.constant()} AND {self.constant()}"
        if roll < 0.3:
            return f"{self.column()} IN ({self.some(self.constant, 5)})"
        if roll < 0.4:
            return f"{self.column()} IS {self.maybe(0.5, 'NOT ')}NULL"
        sign = self.rng.choice(["=", "=", "=", "<>", "<", "<=", ">", ">=", "LIKE"])
        return f"{self.column()} {sign} {self.value()}"

    def where(self) -> str:
        return self.maybe(0.85, f"\nWHERE {self.some(self.test, 3, ' AND ')}")

    def table(self) -> str:
        return self.rng.choice(TABLES) + self.rng.choice(["", " a", " b", " AS c"])

    def select(self) -> str:
        choice = self.rng.choice
        outputs = self.some(lambda: self.value() + self.maybe(0.2, f" AS {choice(COLUMNS)}"), 5)
        text = f"SELECT {self.maybe(0.1, 'DISTINCT ')}{outputs}\nFROM {self.table()}"
        for _ in range(choice([0, 0, 1, 2])):
            kind = choice(["", "INNER ", "LEFT ", "RIGHT ", "FULL "])
            text += f"\n{kind}JOIN {self.table()} ON {self.column()} = {self.column()}"
        text += self.where()
        having = self.maybe(0.4, f" HAVING count(id) > {self.rng.randrange(10)}")
        text += self.maybe(0.3, f"\nGROUP BY {self.some(self.column, 2)}{having}")
        order = self.some(lambda: self.column() + choice(["", " ASC", " DESC"]), 2)
        text += self.maybe(0.4, f"\nORDER BY {order}")
        return text + self.maybe(0.3, "\nLIMIT 50" + self.maybe(0.3, " OFFSET 100"))

    def insert(self) -> str:
        columns = self.rng.sample(COLUMNS, self.rng.randint(2, 6))
        rows = self.some(lambda: f"({', '.join(self.constant() for _ in columns)})", 4, ",\n  ")
        return f"INSERT INTO {self.rng.choice(TABLES)} ({', '.join(columns)}) VALUES\n  {rows}"

    def update(self) -> str:
        changes = self.some(lambda: f"{self.rng.choice(COLUMNS)} = {self.value()}", 3)
        return f"UPDATE {self.rng.choice(TABLES)} SET {changes}{self.where()}"

    def delete(self) -> str:
        return f"DELETE FROM {self.rng.choice(TABLES)}{self.where()}"

    def definition(self) -> str:
        kind = self.rng.choice(["INTEGER", "TEXT", "REAL", "BOOLEAN", "TIMESTAMP"])
        options = [" PRIMARY KEY", " UNIQUE", " REFERENCES orders", f" DEFAULT {self.constant()}"]
        chosen = "".join(self.maybe(0.15, option) for option in options)
        return f"\n  {self.rng.choice(COLUMNS)} {kind}{chosen}"

    def create(self) -> str:
        return f"CREATE TABLE {self.rng.choice(TABLES)} ({self.some(self.definition, 8, ',')}\n)"


def script(size: int) -> str:
    rng = random.Random(0)
    writer = Writer(rng)
    kinds = [writer.select, writer.insert, writer.update, writer.delete, writer.create]
    statements, length = [], 0
    while length < size:
        [write] = rng.choices(kinds, [10, 4, 3, 1, 1])
        [recase] = rng.choices([str.upper, str.lower, str.title], [6, 3, 1])
        text = re.sub(r"\b[A-Z]{2,}\b", lambda word, recase=recase: recase(word[0]), write())
        statements.append(text + ";\n\n")
        length += len(statements[-1])
    return "".join(statements)


ROW = beside_lark(
    "sql", "SQL in any case", script, lambda: generate(Script, ignore_case=True).parse, LARK
)
