PYTHON ?= python3
TREEBANK ?= ../shared/data/treebank
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --constraint constraints.txt

.PHONY: install demo test lint syntax lock

install: .venv/base

demo: .venv/base
	$(BIN)/python -m sherlock.demo

# A third worker uses the time in which the others wait for servers. The tests start Python many times, so its
# bytecode is kept.
test: .venv/test
	OMP_NUM_THREADS=1 PYTHONDONTWRITEBYTECODE= $(BIN)/python -m pytest -q -n 3 --dist loadfile --no-loadscope-reorder

syntax: .venv/syntax
	$(BIN)/python -m sherlock.reading.negation.parsers.install $(TREEBANK)

lint: .venv/lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Pins what pyproject.toml newly asks for, on every platform and Python from 3.11. UPGRADE=--upgrade renews all pins.
lock:
	$(BIN)/python -m pip install --quiet --group lock
	$(BIN)/uv pip compile pyproject.toml --quiet --universal --python-version 3.11 --no-annotate $(UPGRADE) \
		--all-extras --group test --group lint --group tested-torch --custom-compile-command 'make lock' -o constraints.txt

# Each file below records that a set of packages is installed.
.venv/base: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(PIP) 'pip>=25.1'
	$(PIP) -e .
	$(BIN)/python -m compileall -q sherlock webhook worker
	touch $@

.venv/test: .venv/base
	$(PIP) -e '.[postgres,caldav,google,microsoft,oauth]' --group test
	touch $@

.venv/lint: .venv/base
	$(PIP) --group lint
	touch $@

.venv/syntax: .venv/base
	$(PIP) -e '.[syntax]' --group tested-torch
	touch $@
