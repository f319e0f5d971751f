# Every target sets up the virtual environment that it needs.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: reproduce test lint benchmark calibration clean

reproduce: .venv/base
	@$(BIN)/cardstats reproduce

test: .venv/test
	$(BIN)/pytest

lint: .venv/lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

benchmark: .venv/base
	$(BIN)/python -m benchmarks.speed

calibration: .venv/base
	$(BIN)/python -m benchmarks.calibration

clean:
	rm -rf .venv

.venv/base: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/%: .venv/base
	$(BIN)/pip install --quiet --editable ".[$*]"
	@touch $@
