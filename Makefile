PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
READY := .venv/installed

.PHONY: assignments setup compiled demo test lint bench

assignments: $(patsubst assignments/%/key.py,out/%/autograder.zip,$(wildcard assignments/*/key.py))

out/%/autograder.zip: $(READY) FORCE
	$(BIN)/autograder build $* --out out/$*

FORCE:

setup: $(READY)

$(READY): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[dev]"
	touch $@

compiled: $(READY)
	$(BIN)/python -m compileall -q autograder

demo: $(READY)
	$(BIN)/python -m benchmarks.demo out/demo

test: compiled
	$(BIN)/python -m pytest --numprocesses auto --dist loadfile

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

bench: compiled
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[bench]"
	$(BIN)/python -m pip uninstall --quiet --yes rfc3987-syntax  # optional, and it slows each start of the peers
	$(BIN)/python -m benchmarks
