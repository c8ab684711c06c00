PYTHON ?= python3
BIN := .venv/bin
COMPILE := $(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate
# Without cached bytecode, each process spends seconds compiling the same libraries.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: setup run test lint smoke bench pins reference rehearse rehearse-upgrade browser trino

setup: .venv/installed

.venv/installed: requirements/dev.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet "$$(grep '^uv==' requirements/dev.txt)"
	$(BIN)/uv pip install --quiet --python $(BIN)/python -r requirements/dev.txt --editable .
	touch $@

# The small local model may fail to give a usable reply (status 3); the report then shows that.
run: setup
	$(BIN)/assay conversations ingest --samples || [ $$? = 3 ]
	$(BIN)/assay factory run --only support/survey-comment-coding --repairs 0 || [ $$? = 3 ]
	$(BIN)/assay report --out assay-report
	@echo "To read, label and decide in your browser, run: $(BIN)/assay serve"

test: setup
	$(BIN)/pytest -q -n 2

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

smoke: setup
	$(BIN)/pytest -q -m real_model

rehearse: setup node_modules/.installed .venv-ministack/installed
	$(BIN)/pytest -q -m rehearsal tests/rehearsal

rehearse-upgrade: setup node_modules/.installed .venv-ministack/installed
	$(BIN)/pytest -q -m rehearsal tests/formats/test_rehearsed_upgrade.py

node_modules/.installed: package.json
	npm install --no-package-lock --no-audit --no-fund
	touch $@

# ministack pins another botocore, so it has an environment of its own.
.venv-ministack/installed: requirements/ministack.txt | setup
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .venv-ministack
	$(BIN)/uv pip install --quiet --python .venv-ministack -r requirements/ministack.txt
	touch $@

trino: setup .trino/installed
	$(BIN)/pytest -q -p tests.warehouse.trino tests/warehouse tests/experiments tests/insights tests/report tests/conversations tests/web tests/formats/test_upgrade.py

.trino/installed:
	micromamba create -y -p $(CURDIR)/.trino -c conda-forge trino-server=434
	touch $@

bench: setup
	$(BIN)/python -m benchmarks.everything
	$(BIN)/python -m benchmarks.speed

browser: setup
	$(BIN)/pytest -q -m browser

reference: setup
	$(BIN)/python -m tests.support.reference

pins:
	$(COMPILE) --all-extras pyproject.toml requirements/dev.in -o requirements/dev.txt
	$(COMPILE) requirements/lambda.in --constraint requirements/dev.txt -o requirements/lambda.txt
	$(COMPILE) requirements/app.in --constraint requirements/dev.txt -o requirements/app.txt
	$(COMPILE) requirements/ministack.in -o requirements/ministack.txt
