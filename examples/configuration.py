"""A line-based configuration format, close to TOML, with sections and typed values.

python examples/configuration.py [FILE]

Any line ends will do, as will a byte order mark and a last line without an end.
"""

from __future__ import annotations

import json
import sys
from datetime import date
from typing import Annotated

import modelcc
from modelcc import NEWLINE, Element, key, pattern, prefix, scope, separator, skip, suffix

SAMPLE = """\
# Settings before the first section belong to none.
title = "Shop # 1"

[server]
port = 8080  # a comment
timeout = 2.5
debug = false
hosts = [
    "alpha",  # Lines go on inside brackets.
    "beta",
]

[licence]
expires = 2031-12-31"""

COMMENT = r"#[^\r\n]*"

Name = Annotated[str, pattern(r"[A-Za-z0-9_-]+")]
String = Annotated[str, pattern(r'"(?:[^"\\\r\n]|\\.)*"', json.loads, name="string")]
DATE = r"[1-9][0-9]{3}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12][0-9]|3[01])"
Date = Annotated[date, pattern(DATE, date.fromisoformat, name="date")]
Scalar = bool | int | float | String | Date


@skip(r"\s+", COMMENT)
@prefix("[")
@suffix("]")
class Array(Element):
    items: Annotated[list[Scalar | Array], separator(",", trailing=True)]


@modelcc.abstract
class Entry(Element):
    """Settings and sections inherit one key, so that they may not share a name."""

    name: Annotated[Name, key]


@suffix(NEWLINE)
class Setting(Entry):
    value: Annotated[Scalar | Array, prefix("=")]


@scope
@prefix("[")
class Section(Entry):
    settings: Annotated[list[Setting], prefix("]", NEWLINE)]


class Configuration(Element):
    settings: list[Setting]
    sections: list[Section]

    def to_dict(self) -> dict[str, object]:
        sections = {section.name: table(section.settings) for section in self.sections}
        return table(self.settings) | sections


def table(settings: list[Setting]) -> dict[str, object]:
    return {setting.name: plain(setting.value) for setting in settings}


def plain(value: Scalar | Array) -> object:
    return [plain(item) for item in value.items] if isinstance(value, Array) else value


parser = modelcc.generate(Configuration, skip=[r"\s+", COMMENT])

if __name__ == "__main__":
    try:
        root = parser.parse_file(sys.argv[1]) if sys.argv[1:] else parser.parse(SAMPLE)
    except modelcc.ParseError as error:
        sys.exit(str(error))
    for name, value in root.to_dict().items():
        print(f"{name}: {value!r}")
