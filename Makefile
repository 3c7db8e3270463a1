PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
EXTRA := .venv/.extra
MODELS := .venv/.models
RIVALS := .venv/rivals

.PHONY: book test test-site lessons lab assignments grade totals kit record bench clean

book: $(READY)
	$(BIN)/jupyter-book build . --warningiserror --keep-going --all

test: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/python -m pytest -n auto

# Installs what the built site serves into new environments, so it needs the network.
test-site: book
	$(BIN)/python -m pytest -n auto --dist load -m site tests/site

# All lessons, or some: make lessons ONLY="04 05"
lessons: $(READY)
	$(BIN)/python -m tools.building.lessons $(ONLY)

lab: $(READY)
	$(BIN)/python -m tools.building.learners
	$(BIN)/jupyter lab my-work

assignments: $(EXTRA)
	$(BIN)/python -m tools.grading.assignments

# make grade SUBMISSIONS=folder [TIMEOUT=seconds] [MEMORY=MB] [ISOLATION=none]
grade: $(EXTRA)
	$(BIN)/python -m tools.grading.grade "$$SUBMISSIONS" $(if $(TIMEOUT),--timeout $(TIMEOUT)) \
		$(if $(MEMORY),--memory $(MEMORY)) $(if $(ISOLATION),--isolation $(ISOLATION))

# make totals SHEET=grading/1-audit-run-1/grades.csv
totals: $(EXTRA)
	$(BIN)/python -m tools.grading.totals "$$SHEET"

# Slides, question banks and the PDF, added to the built book. It needs Chromium.
kit: book $(EXTRA)
	$(BIN)/python -m tools.teaching

# make record DATA=folder [ONLY=answers]
record: $(MODELS)
	$(BIN)/python -m tools.recording "$$DATA" $(ONLY)

# All parts, or some: make bench ONLY=sweeps
bench: $(EXTRA) $(RIVALS)
	PYTHONPATH=$(RIVALS) $(BIN)/python -m tools.measuring.bench $(ONLY)

clean:
	rm -rf _build

# An environment cannot change its Python, so a new version starts afresh.
.venv/.python: .python-version
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 15) and "The course needs Python 3.15 or newer. Try: make PYTHON=python3.15")'
	$(PYTHON) -m venv --clear .venv
	touch $@

$(READY): .venv/.python requirements.txt pyproject.toml
	$(BIN)/python -m pip install --quiet -r requirements.txt
	$(BIN)/python -m pip install --quiet --no-deps --editable .
	touch $@

$(EXTRA): $(READY) tools/requirements-extra.txt
	$(BIN)/python -m pip install --quiet -r tools/requirements-extra.txt
	touch $@

$(MODELS): $(READY) tools/recording/requirements.txt
	$(BIN)/python -m pip install --quiet -r tools/recording/requirements.txt
	touch $@

# In a folder apart, since two of them install a package called "tests".
$(RIVALS): $(READY) tools/measuring/requirements.txt
	$(BIN)/python -m pip install --quiet --no-deps --upgrade --target $@ -r tools/measuring/requirements.txt
	touch $@
