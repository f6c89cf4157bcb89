PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet
# Compiling every module of PyTorch takes minutes, so each is compiled, and kept, when it is first imported.
INSTALL_EXTRA := $(INSTALL) --no-compile --editable
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo demo-full test lint benchmark

demo: $(VENV)/.core
	$(BIN)/privsieve demo --out out/demo

demo-full: $(VENV)/.encoders
	$(BIN)/privsieve demo --out out/demo-full --text-encoder minilm --image-encoder dinov2

test: lint
	$(BIN)/pytest --numprocesses auto --dist worksteal

lint: $(VENV)/.test
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

benchmark: $(VENV)/.benchmark $(VENV)-peers/bin/kingfisher
	$(BIN)/python benchmarks/speed.py $(or $(DATA),$(error name the data: make benchmark DATA=FOLDER)) \
		--peers $(VENV)-peers --plot docs/speed.png

$(VENV)-peers/bin/kingfisher:
	$(PYTHON) -m venv $(VENV)-peers
	$(VENV)-peers/bin/python -m pip install --quiet 'datatrove[io]' regex spacy kingfisher-bin

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "privsieve needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --upgrade pip

$(VENV)/.core: pyproject.toml | $(BIN)/python
	$(INSTALL) --editable .
	$(BIN)/python -m compileall -q scanner
	touch $@

$(VENV)/.test: pyproject.toml scripts/install-spacy-model | $(VENV)/.core
	$(INSTALL_EXTRA) '.[test]'
	$(BIN)/python scripts/install-spacy-model
	touch $@

$(VENV)/.encoders $(VENV)/.benchmark: $(VENV)/.%: pyproject.toml | $(VENV)/.core
	$(INSTALL_EXTRA) '.[$*]'
	touch $@
