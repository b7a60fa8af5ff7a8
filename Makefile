PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
READY := .venv/installed

.PHONY: assignments setup compiled demo test lint bench windows lowest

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

$(BIN)/uv: $(READY)
	$(BIN)/python -m pip install --quiet --constraint constraints.txt uv
	touch $@

windows: $(BIN)/uv
	PATH="$(CURDIR)/$(BIN):$$PATH" tests/platforms/windows.sh out/windows

# The oldest versions that pyproject.toml allows.
lowest: $(BIN)/uv
	rm -rf out/lowest
	$(BIN)/uv venv --quiet --python $(BIN)/python out/lowest/venv
	$(BIN)/uv pip install --quiet --python out/lowest/venv --resolution lowest-direct --requirement pyproject.toml
	$(BIN)/uv pip install --quiet --python out/lowest/venv --no-deps .
	out/lowest/venv/bin/python tests/platforms/walk_through.py out/lowest/course
