# Targets use the active environment; `make install` fills it.
PYTHON ?= python
MODELS = default paper_k3 paper_k4 paper_k5

.PHONY: install test lint generated check-generated bench default-model

install:
	$(PYTHON) -m pip install -e ".[dev]"

test:
	$(PYTHON) -m pytest -n auto

lint: check-generated
	$(PYTHON) -m ruff check .
	$(PYTHON) -m ruff format --check .
	$(PYTHON) -m mypy

generated:
	for model in $(MODELS); do $(PYTHON) -m hvcompile build $$model -o generated || exit; done

check-generated:
	for model in $(MODELS); do $(PYTHON) -m hvcompile build $$model -o generated --check || exit; done

# `make bench ARGS="push select"` runs some parts; ARGS=--write updates docs/benchmarks.md.
bench:
	$(PYTHON) -m benchmarks.peers $(ARGS)
	$(if $(ARGS),,$(PYTHON) -m benchmarks.moments)

# Retrains the bundled default from nothing, in a few minutes.
default-model:
	$(PYTHON) -m hvcompile.search.default --jobs -1
	$(MAKE) generated
