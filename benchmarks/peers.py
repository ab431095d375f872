"""The peers that several rows use, in their fastest settings."""

from collections.abc import Callable

import attrs

from benchmarks.rows import Comparison, Contender, Parse, Row
from modelcc import Element


def lark_lalr(grammar: str, *, cython: bool = False, lexer: str = "basic", **options) -> Parse:
    from lark import Lark

    if cython:
        import lark_cython

        options["_plugins"] = lark_cython.plugins
    return Lark(grammar, parser="lalr", lexer=lexer, maybe_placeholders=False, **options).parse


def pe_machine(grammar: str, actions: dict) -> Parse:
    import pe

    # White space is explicit in these grammars, which lets pe fold it into regexes.
    parser = pe.compile(grammar, actions=actions, parser="machine", ignore=None)
    return lambda text: parser.match(text, flags=pe.STRICT).value()


def beside_lark(
    name: str, work: str, make_text: Callable[[int], str], build: Callable[[], Parse], grammar: str
) -> Row:
    """A row for a Lark grammar whose rules are named after the model's classes."""
    return Row(
        name,
        make_text,
        size=500_000,
        quick_size=20_000,
        contenders={
            "modelcc": Contender(build, element_outline),
            "Lark LALR": Contender(lambda: lark_lalr(grammar, lexer="contextual"), tree_outline),
            "lark-cython": Contender(
                lambda: lark_lalr(grammar, lexer="contextual", cython=True), tree_outline
            ),
        },
        comparisons=[
            Comparison(f"{work}, 500,000 characters", "Lark LALR", at_least=5),
            Comparison("", "lark-cython"),
        ],
    )


def element_outline(node: object) -> list:
    """`[(class name, members)]`, with lists spliced in and absent members left out."""
    if isinstance(node, Element):
        members = [getattr(node, field.name) for field in attrs.fields(type(node))]
        return [(type(node).__name__.lower(), element_outline(members))]
    if isinstance(node, list):
        return [part for item in node for part in element_outline(item)]
    return [] if node is None or node is False else [str(node)]


def tree_outline(node) -> list:
    """A Lark tree in the form of `element_outline`; its `FLAG_` tokens are true flags."""
    if hasattr(node, "children"):
        label = str(getattr(node.data, "value", node.data)).replace("_", "")
        return [(label, [part for child in node.children for part in tree_outline(child)])]
    if node.type.startswith("FLAG_"):
        return ["True"]
    return [node.value.upper() if node.type.startswith("KEYWORD_") else node.value]
