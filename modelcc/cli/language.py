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
    if name.lower().endswith((".lark", ".cfg", ".pcfg")):
        return _load(name, weights)
    location, _, attribute = name.rpartition(":")
    if not location or not attribute.isidentifier():
        fail(f"{name!r} is not a language; give {HELP}")
    try:
        module = _import(location)
        if not hasattr(module, attribute):
            fail(f"{location} has nothing called {attribute}")
        found = getattr(module, attribute)
        if not isinstance(found, modelcc.Parser):
            return modelcc.generate(found, weights=weights)
        return found.with_weights(weights) if weights else found
    except OSError as error:
        fail(f"cannot read {weights}: {error.strerror}")
    except modelcc.ModelError as error:
        fail(error)


def refuse_weights(name: str, weights: Path | None) -> None:
    if weights:
        fail(f"--weights is not for a bundled language; give {name} other files with --model")


def _load(path: str, weights: Path | None) -> modelcc.Parser[Any]:
    try:
        return modelcc.load(path, weights=weights)
    except OSError as error:
        fail(f"cannot read {error.filename or path}: {error.strerror}")
    except (modelcc.ModelError, modelcc.LimitError) as error:
        fail(error)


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
    # A model in a file called json.py must not take the place of the standard module.
    name = f"_modelcc_model_{path.stem}" if path.stem in sys.stdlib_module_names else path.stem
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec is not None and spec.loader is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
