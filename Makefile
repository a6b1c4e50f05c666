# Each target sets up what it needs in .venv. `make run ARGS="--port 8600"` passes options on.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint bench requirements pictures

run: .venv/.has-app
	$(BIN)/logreg $(ARGS)

# A third worker uses the time in which the others wait for a browser. All three fill two cores, so
# more threads would only spin.
test: .venv/.has-test
	OPENBLAS_NUM_THREADS=1 OMP_NUM_THREADS=1 $(BIN)/python -m pytest --numprocesses 3 --dist worksteal $(ARGS)

lint: .venv/.has-lint node_modules
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	npx eslint

bench: .venv/.has-bench
	$(BIN)/python -m benchmarks $(ARGS)

pictures: .venv/.has-bench
	$(BIN)/python -m docs.pictures

requirements: .venv/.has-lint
	$(BIN)/uv pip compile pyproject.toml --universal --python-version 3.11 --no-annotate \
		--custom-compile-command "make requirements" --output-file requirements.txt

.venv/.has-app: pyproject.toml requirements.txt
	$(PYTHON) -c "import sys; sys.exit(sys.version_info < (3, 11) and 'logreg needs Python 3.11 or later: try make PYTHON=python3.12')"
	test -d .venv || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements.txt -e .
	touch $@

.venv/.has-%: .venv/.has-app
	$(BIN)/python -m pip install --quiet -r requirements.txt -e ".[$*]"
	touch $@

node_modules: package.json
	npm install --no-package-lock --no-audit --no-fund
	touch $@
