PYTHON ?= python3
BIN := .conda/bin
MINIMUM := build/minimum
# Resolved before PATH changes, because an update of .conda/ deletes the interpreter there.
SYSTEM_PYTHON := $(shell command -v $(PYTHON))
export PATH := $(CURDIR)/$(BIN):$(PATH)
# Keep the user's own Python and R libraries out of the environment.
export PYTHONNOUSERSITE := 1
export R_LIBS_USER := $(CURDIR)/.conda/lib/R/library
unexport R_HOME R_LIBS PYTHONPATH

.PHONY: validate test test-fast test-minimum lint docs record environment

validate: environment
	$(BIN)/pysml validate --live --jobs 2

test: lint
	SCIPY_ARRAY_API=1 $(BIN)/python -m pytest -n 2 -q

test-fast: environment
	SCIPY_ARRAY_API=1 $(BIN)/python -m pytest -n 2 -q -m "not needs_r and not slow"

# R comes from .conda/, and every Python library is at the lowest version that pyproject.toml allows.
test-minimum: environment
	$(SYSTEM_PYTHON) -m venv --clear $(MINIMUM)
	$(MINIMUM)/bin/python tools/pin_minimum_versions.py > $(MINIMUM)/constraints.txt
	$(MINIMUM)/bin/python -m pip install --quiet -c $(MINIMUM)/constraints.txt -e ".[dev,r,peers]"
	SCIPY_ARRAY_API=1 $(MINIMUM)/bin/python -m pytest -n 2 -q

lint: environment
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: environment
	$(BIN)/mkdocs build

record: environment
	$(BIN)/pysml record

environment:
	@$(SYSTEM_PYTHON) tools/environment.py
