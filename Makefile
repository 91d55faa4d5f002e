PYTHON ?= python3
PYTHONS ?= $(PYTHON)
BIN := .venv/bin
RUNTIME := $(wildcard src/pragmacc/runtime/c/*.[ch] src/pragmacc/runtime/include/*.h)
CALLS := src/pragmacc/python/_calls.c

.PHONY: setup demo test gpu-check install-check bench-sim lint lint-c sanitize bench docs clean

# An editable install leaves this to Python, which PYTHONDONTWRITEBYTECODE stops.
setup: .venv/built
	@$(BIN)/python -m compileall -q src

.venv/installed: requirements.lock
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --requirement requirements.lock
	touch $@

.venv/built: .venv/installed pyproject.toml setup.py $(RUNTIME) $(CALLS)
	$(BIN)/pip install --quiet --no-deps --no-build-isolation --editable .
	touch $@

demo: setup
	$(BIN)/python examples/heat.py

test: setup
	$(BIN)/pytest --quiet --numprocesses auto

gpu-check: setup
	PRAGMACC_TEST_GPU=1 $(BIN)/pytest --quiet -m on_gpu --ignore tests/runtime
	PYTHONPATH=benchmarks:$$PYTHONPATH $(BIN)/python -m gpu.cuda

install-check: setup
	tests/installed.sh "wheel sdist git" $(PYTHONS)

bench: setup
	$(BIN)/pip install --quiet numba
	$(BIN)/python benchmarks/suite.py

bench-sim: setup
	PYTHONPATH=benchmarks $(BIN)/python -m gpu.sim

lint: setup lint-c
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/pyright
	$(BIN)/lint-imports --no-cache

sanitize: setup
	SANITIZE=address,undefined $(BIN)/pytest --quiet tests/runtime/test_programs.py tests/runtime/test_activity.py
	SANITIZE=thread $(BIN)/pytest --quiet tests/runtime/test_programs.py tests/runtime/test_activity.py

lint-c:
	$(CC) -std=c11 -D_GNU_SOURCE -O2 -Wall -Wextra -Wpedantic -Werror -fPIC -shared \
		$(filter %.c,$(RUNTIME)) -o /dev/null

docs: setup
	$(BIN)/python docs/reference/generate.py

clean:
	rm -rf .venv build src/*.egg-info src/pragmacc/*/*.so src/pragmacc/runtime/*.o
