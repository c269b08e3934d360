# Targets use the active environment, such as the .venv that `python3 tests/run.py` sets up.
PYTHON ?= python
MODELS = default paper_k3 paper_k4 paper_k5

.PHONY: install test test-windows portability lint generated check-generated bench bench-all default-model

install:
	$(PYTHON) -m pip install -e ".[dev,bench]"

test:
	$(PYTHON) -m pytest -n auto

# Optional: needs wine and micromamba.
test-windows:
	PYTHON=$(PYTHON) tests/portability/windows.sh

# Optional: needs qemu-user and node.
portability:
	PYTHON=$(PYTHON) tests/portability/targets.sh

lint: check-generated
	$(PYTHON) -m ruff check .
	$(PYTHON) -m ruff format --check .
	$(PYTHON) -m mypy

generated:
	for model in $(MODELS); do $(PYTHON) -m hvcompile build $$model -o generated || exit; done

check-generated:
	for model in $(MODELS); do $(PYTHON) -m hvcompile build $$model -o generated --check || exit; done

# `make bench ARGS="push select"` runs some parts; ARGS=--write updates benchmarks/results/peers.md.
bench:
	$(PYTHON) -m benchmarks.peers $(ARGS)
	$(if $(ARGS),,$(PYTHON) -m benchmarks.moments && $(PYTHON) -m benchmarks.optimisers speed --seeds 1 --directory "$$(mktemp -d)")

# Also the adapters, whole optimiser runs and the default model's accuracy. Allow an hour or more.
bench-all: bench
	$(PYTHON) -m benchmarks.optimisers
	$(PYTHON) -m benchmarks.selection
	for part in quality growth history; do $(PYTHON) -m benchmarks.archives $$part || exit; done
	$(PYTHON) -m benchmarks.paper
	$(PYTHON) -m benchmarks.exact_search formulas
	for part in accuracy time tameness; do $(PYTHON) -m benchmarks.training.default $$part || exit; done

# Retrains the bundled default from nothing.
default-model:
	$(PYTHON) -m recipes.default_model --jobs -1
	$(MAKE) generated
