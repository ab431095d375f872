"""Writes the exports in this directory again.

python -m grammars.export
"""

from pathlib import Path

from examples import calculator, json_model
from modelcc.languages import english


def exports() -> dict[Path, str]:
    parsers = {"calculator": calculator.parser, "json": json_model.parser, "xbar": english.parser()}
    here, texts = Path(__file__).parent, {}
    for name, parser in parsers.items():
        texts[here / f"{name}.ebnf"] = f"{parser.grammar}\n"
        texts[here / f"{name}.lark"] = parser.grammar.to_lark()
    return texts


if __name__ == "__main__":
    for path, text in exports().items():
        path.write_text(text, "utf-8")
