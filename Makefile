PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
EXTRA := .venv/.extra

.PHONY: book test lessons lab assignments grade bench clean

book: $(READY)
	$(BIN)/jupyter-book build . --warningiserror --keep-going --all

test: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/python -m pytest -n auto

# All lessons, or some: make lessons ONLY="04 05"
lessons: $(READY)
	$(BIN)/python -m tools.building.lessons $(ONLY)

lab: $(READY)
	$(BIN)/jupyter lab lessons

assignments: $(EXTRA)
	$(BIN)/python -m tools.grading.assignments

# make grade SUBMISSIONS=folder. TIMEOUT=60 gives each cell 60 seconds.
grade: $(EXTRA)
	$(BIN)/python -m tools.grading.grade "$$SUBMISSIONS" $(if $(TIMEOUT),--timeout $(TIMEOUT))

# All parts, or some: make bench ONLY=sweeps
bench: $(READY)
	$(BIN)/python -m tools.measuring.bench $(ONLY)

clean:
	rm -rf _build lessons/output

$(READY): requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "The course needs Python 3.11 or newer. Try: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements.txt
	$(BIN)/python -m pip install --quiet --no-deps --editable .
	touch $@

$(EXTRA): $(READY) tools/requirements-extra.txt
	$(BIN)/python -m pip install --quiet -r tools/requirements-extra.txt
	touch $@
