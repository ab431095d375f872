# Each target sets up what it needs, in .venv, and compiles whatever has changed.

PYTHON ?= python3
BIN := .venv/bin
PIP := MODELCC_COMPILE=no $(BIN)/python -m pip install --quiet --disable-pip-version-check

.PHONY: demo test bench build clean

demo: build
	$(BIN)/python examples/english_xbar.py

test: .venv/dev build
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest -q

# DATA is the directory of gum.pcfg and CommandTalk; see docs/performance.md.
bench: .venv/bench build
	$(BIN)/python -m benchmarks $(if $(DATA),--data "$(DATA)")

# A stale extension would hide an edit to its source, so this always runs.
build: .venv/base
	$(BIN)/python setup.py --quiet build_ext --inplace

.venv/base: pyproject.toml
	$(PYTHON) -m venv .venv
	$(PIP) "setuptools>=77" "Cython>=3.1" wheel
	$(PIP) --no-build-isolation --editable .
	touch $@

.venv/dev: .venv/base
	$(PIP) --no-build-isolation --editable ".[dev]"
	touch $@

.venv/bench: .venv/base
	$(PIP) --no-build-isolation --editable ".[bench]"
	touch $@

clean:
	rm -rf build dist *.egg-info
	find modelcc -name '*.so' -delete
