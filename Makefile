PYTHON ?= python3
BIN := .venv/bin
# Without cached bytecode, each process spends seconds compiling the same libraries.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: setup run test lint smoke bench pins browser

setup: .venv/installed

.venv/installed: requirements/dev.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet "$$(grep '^uv==' requirements/dev.txt)"
	$(BIN)/uv pip install --quiet --python $(BIN)/python -r requirements/dev.txt --editable .
	touch $@

# The small local model may fail to give a usable reply (status 3); the report then shows that.
run: setup
	$(BIN)/assay factory run --only support/ticket-triage --repairs 0 || [ $$? = 3 ]
	$(BIN)/assay conversations ingest --samples || [ $$? = 3 ]
	$(BIN)/assay report --out assay-report

test: setup
	$(BIN)/pytest -q -n 2

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

smoke: setup
	$(BIN)/pytest -q -m real_model

bench: setup
	$(BIN)/python -m benchmarks.speed

browser: setup
	$(BIN)/pytest -q -m browser

pins:
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate --all-extras \
		pyproject.toml requirements/dev.in -o requirements/dev.txt
