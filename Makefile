PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt

.PHONY: run install test lint openapi constraints

run: install
	$(BIN)/unchart serve $(ARGS)

install: .venv/.has-product

test: .venv/.has-test
	$(BIN)/python -m pytest $(ARGS)

lint: .venv/.has-lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

openapi: install
	$(BIN)/python -m unchart_service.app > openapi/openapi.json

# Needs uv. Moves every pin to its newest release.
constraints:
	uv pip compile --quiet --universal --upgrade --python-version 3.11 --extra test --extra lint \
		--no-header --no-annotate --output-file constraints.txt pyproject.toml

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("unchart needs Python 3.11 or newer: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/.has-product: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing unchart in .venv"
	$(PIP) --editable .
	@echo "Compiling its numeric kernels"
	$(BIN)/python -c "from unchart import extraction, similar; extraction.warm_up(); similar.warm_up()"
	@touch $@

.venv/.has-%: .venv/.has-product
	$(PIP) --editable '.[$*]'
	@touch $@
