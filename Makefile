PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
DENO := DENO_NO_UPDATE_CHECK=1 $(BIN)/deno
SCRIPTS := assets/*.js components/static/scripts/*.js
JOBS ?= auto
MINUTES ?= 10
PYTEST := $(BIN)/pytest --numprocesses $(JOBS) --maxprocesses 4 --dist worksteal
# docs/architecture.md says what this leaves to CI.
CHOSEN := $(if $(CI)$(ALL),,-m "not on_site and not thorough" --hypothesis-profile few)

.PHONY: run site lint quick test bench fuzz

run: .venv/run.stamp
	$(BIN)/irt-explorer $(ARGS)

site: .venv/run.stamp
	$(BIN)/python -m irt_explorer.static $(ARGS)

lint: .venv/test.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(DENO) lint --config tests/javascript/deno.json $(SCRIPTS)
	$(DENO) check --config tests/javascript/deno.json $(SCRIPTS)

quick: lint
	$(PYTEST) $(CHOSEN) tests/irtcore tests/components tests/test_layers.py tests/test_docs.py $(ARGS)

test: lint
	$(BIN)/python tests/programs.py
	$(PYTEST) $(CHOSEN) $(ARGS)

bench: .venv/test.stamp
	$(BIN)/python tests/programs.py
	$(BIN)/python -m tests.benchmarks $(ARGS)

fuzz: .venv/test.stamp
	$(PYTEST) -p tests.bad_input.time_limit --minutes $(MINUTES) --hypothesis-profile fuzz -m hypothesis \
		tests/bad_input tests/rooms/test_bad_messages.py $(ARGS)

.venv/pyvenv.cfg:
	$(PYTHON) -c "import sys; sys.exit(sys.version_info < (3, 11) and 'IRT Explorer needs Python 3.11 or later. Try: make PYTHON=python3.11')"
	$(PYTHON) -m venv .venv

.venv/run.stamp: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/test.stamp: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --editable ".[test]"
	touch $@ .venv/run.stamp
