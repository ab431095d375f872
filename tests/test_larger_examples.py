"""The SQL, proto3 and configuration examples, against SQLite and tomllib where those can judge."""

import contextlib
import random
import sqlite3
import tomllib

import pytest

import modelcc
from examples import configuration, proto3, sql_select
from modelcc import ParseError

SHOP = """
create table customers (id, name, city);
create table orders (id, customer, total, "order");
insert into customers values (1, 'Ann', 'Oslo'), (2, 'Bob', 'Cork'), (3, 'Cy', null);
insert into orders values (1, 1, 90, 'a'), (2, 1, 5, 'b'), (3, 2, 70, null), (4, 9, 1, 'c');
"""
QUERIES = [
    sql_select.QUERY,
    "select*from customers",
    "SeLeCt DiStInCt c.* from customers as c, orders o where o.customer=c.id order by 1",
    'select "order" "select", id as "a""b" from orders where "order" is not null',
    "select count(*), count(distinct customer) from orders group /* */ by total > 9 having 1",
    "select name from customers c where not exists (select 1 from orders where customer = c.id)",
    "select name from customers where id in (select customer from orders) limit 1 offset 1",
    "select t.n from (select name n, id from customers) t left outer join orders using (id)",
    "select case when total between 5 and 70 and id > 2 then 'x' else '--' end from orders",
    "select 1 union all select 1 except select 2 order by 1 desc -- the end",
    "select 5--1\n- -2, 1.5e1, .5, '/* it''s */' selected",
]


@pytest.fixture
def rows():
    with contextlib.closing(sqlite3.connect(":memory:")) as database:
        database.executescript(SHOP)
        yield lambda query: database.execute(query).fetchall()


def problem(parser, text):
    with pytest.raises(ParseError) as caught:
        parser.parse(text)
    return caught.value.problem


@pytest.mark.parametrize("query", QUERIES)
def test_a_query_has_one_reading_and_gives_the_same_rows_when_written_again(query, rows):
    forest = sql_select.parser.parse_all(query)
    assert forest.count() == 1
    assert rows(sql_select.parser.unparse(forest.best().root)) == rows(query) != []


def random_expression(choose, depth):
    if depth == 0:
        return choose(["0", "1", "2", "3", "7", "null"])
    operators = ["or", "and", "=", "<>", "<", ">=", "+", "-", "*", "/", "%", "||", "not like"]
    forms = ["not {}", "- {}", "({} is not null)", "{} in (1, {})", "{} between ({}) and {}"]
    form = choose([*forms, *(f"{{}} {operator} {{}}" for operator in operators)])
    return form.format(*(random_expression(choose, choose(range(depth))) for _ in range(3)))


def bracketed(root):
    spans = [modelcc.span(e) for e in modelcc.walk(root) if isinstance(e, sql_select.Expression)]
    starts, ends = [span.start for span in spans], [span.end for span in spans]
    text = modelcc.span(root).text + " "
    return "".join(")" * ends.count(i) + "(" * starts.count(i) + c for i, c in enumerate(text))


def test_operators_bind_as_in_sqlite(rows):
    choose = random.Random(0).choice
    for _ in range(500):
        query = f"select {random_expression(choose, 4)}"
        assert rows(bracketed(sql_select.parser.parse(query))) == rows(query), query


@pytest.mark.parametrize(
    "query",
    [
        "select from orders",
        "select id, from orders",
        "select id from orders as Where",
        "select id from orders order id",
        "select id from orders group",
        "select 1 from orders inner outer join customers",
        "select (1",
        "select 'open",
        "select 1x",
    ],
)
def test_what_sqlite_refuses_is_refused(query, rows):
    with pytest.raises(sqlite3.OperationalError):
        rows(query)
    with pytest.raises(ParseError):
        sql_select.parser.parse(query)


HEADER = 'syntax = "proto3";\n'


def test_a_type_may_be_named_like_a_keyword():
    text = "package rpc; message map {} message B { .rpc.map a = 1; optional .rpc.map b = 2; }"
    first, second = proto3.parser.parse(HEADER + text).package.body
    assert [(field.label, field.type.target is first) for field in second.fields()] == [
        (None, True),
        ("optional", True),
    ]


def test_files_of_one_package_see_each_other():
    cards = proto3.parser.parse(HEADER + "package shop.v1; message Card {}")
    text = "package shop.v1; message A { Card a = 1; v1.Card b = 2; .shop.v1.Card c = 3; }"
    (message,) = proto3.parser.parse(HEADER + text, known=[cards]).package.body.body
    assert all(field.type.target is cards.package.body.body[0] for field in message.fields())


def test_type_names_become_the_definitions_themselves():
    service, order, card = proto3.parser.parse_all(proto3.SHOP).best().root.package.body.body
    state, line = order.body[:2]
    lines, related, paid_by, _ = order.fields()
    (watch,) = service.body
    assert watch.request.message is lines.type.target is line
    assert watch.response.message is related.type.values.target is order
    assert (watch.request.stream, watch.response.stream) == (False, True)
    assert paid_by.type.target is card
    assert card.fields()[0].type.target is line.fields()[1].type.target is state


def test_the_innermost_definition_wins_and_imported_ones_come_last():
    imported = proto3.parser.parse(HEADER + "message A {} message Far { enum E { X = 0; } }")
    text = "message A {} message B { message A {} A a = 1; } message C { A a = 1; Far.E e = 2; }"
    a, b, c = proto3.parser.parse(HEADER + text, known=[imported]).body
    assert b.fields()[0].type.target is b.body[0]
    assert c.fields()[0].type.target is a
    assert c.fields()[1].type.target is imported.body[1].body[0]


def test_keywords_name_fields_and_numbers_have_three_bases():
    text = "message M { string message = 0x1F; bool option = 017; repeated bytes map = 9; }"
    (message,) = proto3.parser.parse(HEADER + text).body
    found = [(field.name, field.number) for field in message.fields()]
    assert found == [("message", 31), ("option", 15), ("map", 9)]


def test_options_have_typed_values():
    text = "option a = true; option (b.c).d = -1.5; option e = 'x\\n'; option f = SPEED;"
    values = [option.setting.value for option in proto3.parser.parse(HEADER + text).body]
    assert values == [True, -1.5, proto3.Text(["x\n"]), proto3.Symbol("SPEED")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("message A { message Inner {} } message B { A.Iner x = 1; }", "did you mean 'Inner'"),
        ("message A { message Inner {} } message B { Inner x = 1; }", "inside the Message at"),
        ("enum E { X = 0; } service S { rpc M (E) returns (E); }", "Message"),
        ("message A {} enum A { X = 0; }", "'A' is declared twice"),
        ("message A { bool x = 1; oneof o { bool x = 2; } }", "'x' is declared twice"),
        ("message A { bool x = 1; oneof o { bool y = 1; } }", "uses_each_number_once"),
        ("message A { reserved 2 to max; bool x = 7; }", "uses_nothing_reserved"),
        ("message A { reserved 'x'; bool x = 7; }", "uses_nothing_reserved"),
        ("message A { repeated map<bool, A> x = 1; }", "has_no_label_if_a_map"),
        ("message A { map<float, A> x = 1; }", "found 'float'"),
    ],
)
def test_a_faulty_schema_is_told_why(text, expected):
    assert expected in problem(proto3.parser, HEADER + text)


SETTINGS = [
    configuration.SAMPLE,
    "",
    "# nothing else",
    "[empty]",
    "\n\n  a = -1\n\t[s]  # here\n\n\n  a = 1e3\n[t]\na = [[], [1, [true]], 2020-02-29,]",
    'true = false\n1 = "\\u00e9\\t\\"#"\nsome-key_2 = "" # and a comment',
    "a = [ # one\n 1 # two\n , 2\n\n ] # three\nb = 2",
]


@pytest.mark.parametrize("text", SETTINGS)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("start", "end"), [("", ""), ("\ufeff", ""), ("", "\n"), ("\ufeff", "\n ")]
)
def test_a_configuration_reads_as_in_tomllib(text, line_end, start, end, tmp_path):
    path = tmp_path / "settings"
    path.write_bytes((start + text + end).replace("\n", line_end).encode())
    # Unlike `==`, `repr` tells 1 from 1.0 and True.
    assert repr(configuration.parser.parse_file(path).to_dict()) == repr(tomllib.loads(text))


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("a = 1 b = 2", 1),
        ("a =\r\n1", 1),
        ("[s] a = 1", 1),
        ("a = 1\r\na = 2", 2),
        ("[s]\r\n\r\n[s]", 3),
        ("s = 1\r\n[s]", 2),
        ("a = 1\r\nb = 2021-02-29", 2),
        ('a = "\\q"', 1),
        ("a = [1,\r\n,]", 2),
    ],
)
def test_what_tomllib_refuses_is_refused_on_its_line(text, line):
    with pytest.raises(tomllib.TOMLDecodeError):
        tomllib.loads(text)
    with pytest.raises(ParseError) as caught:
        configuration.parser.parse(text)
    assert caught.value.line == line


def test_a_name_of_the_wrong_kind_says_what_it_is():
    with pytest.raises(modelcc.ParseError, match=r"no Message called 'E'.*of the class Enum"):
        proto3.parser.parse('syntax="proto3"; enum E {A=0;} service S {rpc M(E) returns(E);}')
