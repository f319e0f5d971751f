# Every target sets up the virtual environment that it needs.
NEW_ENOUGH := -c 'import sys; sys.exit(sys.version_info < (3, 11))'
PYTHON ?= $(firstword $(foreach name,python3 python3.13 python3.12 python3.11 python3.14,\
	$(shell $(name) $(NEW_ENOUGH) 2>/dev/null && echo $(name))) python3)
BIN := .venv/bin

.PHONY: reproduce test slow-test lowest-test lint lab notebooks gallery site site-test wheel-check benchmark calibration clean

reproduce: .venv/base
	@$(BIN)/cardstats reproduce

test: .venv/test
	$(BIN)/pytest --numprocesses=2 --dist=worksteal -m "not slow"

# The essays, the calibration, clusters, large solves and most compiled games of your own.
slow-test: .venv/test
	$(BIN)/pytest --numprocesses=2 --dist=worksteal -m slow --durations=10

# Both again, with each dependency at its lower bound.
lowest-test:
	$(PYTHON) -m venv --clear .venv-lowest
	sed -n '/^dependencies/,/^]/s/^ *"\(.*\)>=\(.*\)",/\1==\2/p' pyproject.toml > .venv-lowest/pins.txt
	.venv-lowest/bin/pip install --quiet --constraint .venv-lowest/pins.txt --editable ".[test]"
	.venv-lowest/bin/pytest --numprocesses=2 --dist=worksteal

lint: .venv/lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

lab: .venv/notebooks
	$(BIN)/jupyter lab notebooks

notebooks: .venv/notebooks
	TQDM_DISABLE=1 $(BIN)/jupyter nbconvert --execute --inplace \
		--ExecutePreprocessor.extra_arguments=--InlineBackend.figure_formats=retina \
		--ExecutePreprocessor.record_timing=False notebooks/*.ipynb

gallery: .venv/base
	MPLBACKEND=agg $(BIN)/python docs/draw_gallery.py

build/explore.html: .venv/base $(shell find cardstats -type f -not -path '*/__pycache__/*')
	$(BIN)/cardstats explore --out build

# Always from nothing, so that no page outlives its source and no warning is skipped.
site: .venv/site build/explore.html
	rm -rf site build/sphinx build/wheel
	$(BIN)/pip wheel --quiet --no-deps --wheel-dir build/wheel .
	$(BIN)/sphinx-build --quiet --fail-on-warning --conf-dir docs/site \
		--doctree-dir build/sphinx/doctrees . build/sphinx/html
	mv build/sphinx/html site

# The built site and its front page, in a browser. It needs chromium and chromedriver.
site-test: site .venv/test
	$(BIN)/pytest tests/built_site.py

wheel-check:
	PYTHON=$(PYTHON) .ci/wheel-check

benchmark: .venv/base
	$(BIN)/python -m benchmarks.speed
	$(BIN)/python -m benchmarks.by_hand
	$(BIN)/python -m benchmarks.waiting

calibration: .venv/base
	$(BIN)/python -m benchmarks.calibration

clean:
	rm -rf .venv .venv-lowest

.venv/base: pyproject.toml
	@$(PYTHON) $(NEW_ENOUGH) || { echo "cardstats needs Python 3.11 or newer, but $(PYTHON) is" \
		"$$($(PYTHON) --version 2>&1). Install one, and run make again or make PYTHON=/path/to/it." >&2; exit 1; }
	$(PYTHON) -m venv --clear .venv
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/%: .venv/base
	$(BIN)/pip install --quiet --editable ".[$*]"
	@touch $@
