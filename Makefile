# Every target sets up the virtual environment that it needs.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: reproduce test lint notebooks site wheel-check benchmark calibration clean

reproduce: .venv/base
	@$(BIN)/cardstats reproduce

test: .venv/test
	$(BIN)/pytest --numprocesses=2 --dist=worksteal

lint: .venv/lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

notebooks: .venv/notebooks
	TQDM_DISABLE=1 $(BIN)/jupyter nbconvert --execute --inplace \
		--ExecutePreprocessor.record_timing=False notebooks/*.ipynb

site: .venv/notebooks
	$(BIN)/python notebooks/build_site.py site

wheel-check:
	PYTHON=$(PYTHON) .ci/wheel-check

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
