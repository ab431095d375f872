"""Finds the language that a command line names."""

import importlib
import importlib.util
import sys
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

import attrs

import modelcc
from modelcc.cli.failures import fail
from modelcc.languages import BUNDLED

if TYPE_CHECKING:
    from modelcc.languages.language import Language

HELP = (
    f"{', '.join(BUNDLED)}, a .lark, .cfg or .pcfg file, module:Name or file.py:Name, "
    "where Name is a model's root class or a parser."
)


def bundled(name: str, directory: Path | None = None) -> "Language":
    """With a `directory`, the files that were trained for it come from there."""
    if name not in BUNDLED:
        fail(f"{name!r} is not a bundled language; give one of {', '.join(BUNDLED)}")
    found: Language = importlib.import_module(f"modelcc.languages.{name}").LANGUAGE
    return found if directory is None else attrs.evolve(found, directory=directory)


def find_parser(name: str, weights: Path | None = None) -> modelcc.Parser[Any]:
    if name in BUNDLED:
        refuse_weights(name, weights)
        return bundled(name).parser()
    try:
        if name.lower().endswith((".lark", ".cfg", ".pcfg")):
            return modelcc.load(name, weights=weights)
        found = _find(name)
        if not isinstance(found, modelcc.Parser):
            return modelcc.generate(found, weights=weights)
        return found.with_weights(weights) if weights else found
    except OSError as error:
        fail(f"cannot read {error.filename or name}: {error.strerror}")
    except modelcc.Error as error:
        fail(error)


def refuse_weights(name: str, weights: Path | None) -> None:
    if weights:
        fail(f"--weights is not for a bundled language; give {name} other files with --model")


def _find(name: str) -> Any:
    location, _, attribute = name.rpartition(":")
    if not location or not attribute.isidentifier():
        fail(f"{name!r} is not a language; give {HELP}")
    module = _import(location)
    if not hasattr(module, attribute):
        fail(f"{location} has nothing called {attribute}")
    return getattr(module, attribute)


def _import(location: str) -> ModuleType:
    """Imports as `python file.py` or `python -m module` would, but not as `__main__`."""
    path = Path(location)
    is_file = path.suffix == ".py"
    if is_file and not path.is_file():
        fail(f"there is no file {location}")
    sys.path.append(str(path.resolve().parent if is_file else Path.cwd()))
    try:
        return _run_file(path) if is_file else importlib.import_module(location)
    except modelcc.ModelError:
        raise
    except Exception as error:
        fail(f"cannot import {location}: {type(error).__name__}: {error}")


def _run_file(path: Path) -> ModuleType:
    name = path.stem if _owns_its_name(path) else f"_modelcc_model_{path.stem}"
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec is not None and spec.loader is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _owns_its_name(path: Path) -> bool:
    """A model in json.py or railroad.py must not take the place of the module of that name."""
    if not path.stem.isidentifier() or path.stem == "__main__":
        return False
    spec = importlib.util.find_spec(path.stem)
    origin = spec.origin if spec else None
    return origin is not None and Path(origin).resolve() == path.resolve()
