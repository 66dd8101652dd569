# `make demo` and `make test` need only Python 3.11 or later, make, and a package registry.
PYTHON ?= $(firstword $(foreach name,python3 python python3.15 python3.14 python3.13 python3.12 python3.11,\
	$(shell $(name) -c 'import sys; sys.version_info >= (3, 11) and print("$(name)")' 2>/dev/null)))
VENV ?= .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c requirements.lock
# uv installs the tests' many packages in a tenth of pip's time, but does not read pip's settings.
PIP_MIRROR = $(addprefix --default-index=,\
	$(or $(PIP_INDEX_URL),$(shell $(BIN)/python -m pip config get global.index-url 2>/dev/null)))
# -rfE lists only failures at the end. tests/conftest.py sums up what was skipped.
PYTEST := $(BIN)/pytest -rfE
PARALLEL := -n 2 --dist loadfile --no-loadscope-reorder
# Tests marked `floods` overload the machine, so they run alone. Naming their files saves time.
FLOODS = $(or $(TESTS),$(shell grep -rl --include='test_*.py' 'mark.floods' tests))
OR_NO_TESTS_FOUND := || test $$? = 5
mypy_for = $(BIN)/mypy --config-file scripts/mypy_platforms.ini --platform $1 --cache-dir .mypy_cache/$1
# The tests start thousands of Pythons. Without saved bytecode, each would compile its imports.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-only test-bare test-long lint format proto wasm lock benchmark

demo: $(VENV)/installed
	$(BIN)/ryzykanci tournament

test: lint
	@$(MAKE) --no-print-directory test-only

test-only: $(VENV)/installed-dev
	$(PYTEST) -m "floods and not long" $(FLOODS) $(OR_NO_TESTS_FOUND)
	$(PYTEST) $(PARALLEL) -m "not floods and not long" $(TESTS) $(if $(TESTS),$(OR_NO_TESTS_FOUND))

test-bare:
	scripts/without_system_packages.sh $(MAKE) demo test

test-long: $(VENV)/installed-dev
	$(PYTEST) -m "floods and long" $(FLOODS) $(OR_NO_TESTS_FOUND)
	$(PYTEST) $(PARALLEL) -m "long and not floods" $(TESTS) $(if $(TESTS),$(OR_NO_TESTS_FOUND))
	$(if $(TESTS),,FUZZ_EXAMPLES=5000 $(PYTEST) -n 2 tests/fuzz)

lint: $(VENV)/installed-dev
	$(BIN)/ruff format --check --quiet .
	$(BIN)/ruff check --quiet .
	$(BIN)/mypy --num-workers 2
	$(call mypy_for,win32)
	$(call mypy_for,darwin)
	$(BIN)/lint-imports --no-cache
	$(BIN)/buf lint proto
	$(BIN)/python scripts/make_vectors.py --check

format: $(VENV)/installed-dev
	$(BIN)/ruff check --fix-only --quiet .
	$(BIN)/ruff format .

proto: $(VENV)/installed-dev
	$(BIN)/python scripts/make_stubs.py
	$(BIN)/python scripts/make_vectors.py
	$(BIN)/python scripts/make_go_stubs.py

wasm:
	scripts/make_wasm.sh

# Unlike uv.lock, this form names no registry, so it works behind any mirror.
lock: $(VENV)/installed-dev
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --all-extras \
		--custom-compile-command "make lock" --no-annotate pyproject.toml -o requirements.lock

benchmark: $(VENV)/installed
	$(BIN)/ryzykanci bench

$(VENV)/pyvenv.cfg:
	@test -n "$(PYTHON)" || { echo "Python 3.11 or later was not found. Install it, or set PYTHON."; exit 1; }
	$(PYTHON) -m venv $(VENV) || { rm -rf $(VENV); exit 1; }

$(VENV)/installed: $(VENV)/pyvenv.cfg pyproject.toml requirements.lock
	$(INSTALL) -e .
	@touch $@

$(VENV)/installed-dev: $(VENV)/pyvenv.cfg pyproject.toml requirements.lock
	$(INSTALL) uv
	$(BIN)/uv pip install --quiet --python $(VENV) --system-certs $(PIP_MIRROR) \
		-c requirements.lock -e '.[dev]'
	@touch $@ $(VENV)/installed
