VERSION := $(shell cat .python-version)
PYTHON ?= python$(VERSION)
BIN := .venv/bin

.PHONY: demo quick test test-deployment lint install bench

demo: install
	$(BIN)/repstudy demo --out out/demo

quick: .venv/has-test
	$(BIN)/pytest --ignore tests/deployment -m 'not jvm' $(ARGS)

# One process leaves a core idle while Spark plans. A file's tests share costly fixtures, so they stay together.
test: .venv/has-test
	$(BIN)/pytest --ignore tests/deployment --numprocesses 2 --dist loadfile $(ARGS)

test-deployment: .venv/has-test .venv/has-deployment
	$(BIN)/pytest tests/deployment $(ARGS)

lint: .venv/has-lint .venv/has-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/has-bench
	$(BIN)/python -m bench.run $(ARGS)

install: .venv/has-repstudy

.venv/has-repstudy: setup.cfg constraints.txt
	@$(PYTHON) -V 2>&1 | grep -qF 'Python $(VERSION).' || { echo "repstudy needs Python $(VERSION). Install it, or name it: make demo PYTHON=PATH"; exit 1; }
	$(PYTHON) -m venv .venv
	@echo "Installing repstudy's dependencies. This takes a few minutes, once."
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable .
	@touch $@

.venv/has-%: .venv/has-repstudy
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[$*]'
	@touch $@
