"""docs/api.md has every public name and member, and the signatures that it gives are true."""

import inspect
import re
from pathlib import Path

import pytest

import modelcc
from modelcc import strategies, uncertainty
from modelcc.formats.view import GrammarView

PAGE = (Path(__file__).parents[1] / "docs" / "api.md").read_text("utf-8")
ENTRY = re.compile(r"`(?:modelcc\.)?(\w+)(\([^`]*\))?`")
EXPORTS = {
    name: getattr(module, name)
    for module in (modelcc, uncertainty, strategies)
    for name in module.__all__
}
CALCULI = (uncertainty.Probability, uncertainty.Possibility, uncertainty.Belief)
CLASSES = [
    cls
    for cls in (*EXPORTS.values(), GrammarView)
    if inspect.isclass(cls) and not issubclass(cls, (modelcc.Annotation, *CALCULI))
]
# The search calls these from other compiled modules; they are not for hooks.
INTERNAL = {modelcc.Context: {"has_looked_out", "look_out", "run"}}


def text_about(cls):
    """Its own section, or else the table row that starts with it."""
    name = cls.__name__
    section = re.search(rf"^## `{name}`\n(.*?)^## ", PAGE, re.DOTALL | re.MULTILINE)
    return section[1] if section else re.search(rf"^\| `{name}[`(].*", PAGE, re.MULTILINE)[0]


def members(cls):
    own = [base for base in cls.__mro__ if base.__module__.startswith("modelcc.")]
    names = {name for base in own for name in (*vars(base), *inspect.get_annotations(base))}
    return {name for name in names if not name.startswith("_")} - INTERNAL.get(cls, set())


def assert_signature(written, function):
    """A default that is written as `...` stands for any."""
    namespace = {}
    exec(f"def documented{written}: ...", namespace)
    documented = inspect.signature(namespace["documented"]).parameters
    true = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    assert [(p.name, p.kind) for p in documented.values()] == [(p.name, p.kind) for p in true]
    assert [p for p in true if documented[p.name].default not in (..., p.default)] == []


def test_every_export_is_listed():
    assert EXPORTS.keys() - {name for name, _ in ENTRY.findall(PAGE)} == set()


@pytest.mark.parametrize("name", [name for name in EXPORTS if f"`{name}(" in PAGE])
def test_an_export_has_its_true_signature(name):
    # A method of the same name, such as `Parser.prefix`, comes later on the page.
    written = next(call for found, call in ENTRY.findall(PAGE) if found == name and call)
    assert_signature(written, EXPORTS[name])


@pytest.mark.parametrize("cls", CLASSES, ids=lambda cls: cls.__name__)
def test_every_member_is_listed_with_its_true_signature(cls):
    text = text_about(cls)
    entries = dict(reversed(ENTRY.findall(text)))
    for name in members(cls):
        method = getattr(cls, name, None)
        if callable(method):
            assert entries.get(name), f"{cls.__name__}.{name}() is missing"
            assert_signature(entries[name], method)
        else:
            assert name in entries or f"{name}=" in text, f"{cls.__name__}.{name} is missing"
