PYTHON ?= python3
BIN := .venv/bin
# The release that the tests are known to pass with.
TORCH ?= torch==2.13.0

.PHONY: demo test lint docs bench

demo: .venv/.installed
	$(BIN)/mutate --technique offline data/prompts.jsonl -o out/variants.jsonl
	$(BIN)/judge score data/example-study/answers.jsonl -o out/scores.jsonl
	$(BIN)/judge report out/scores.jsonl -o out/report.html
	@$(BIN)/judge report out/scores.jsonl 2>/dev/null
	@echo "Variants are in out/variants.jsonl, and the report is out/report.html."

test: .venv/.installed-dev
	$(BIN)/pytest -q -n 2

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

docs: .venv/.installed
	$(BIN)/python docs/generate.py

bench: .venv/.installed
	$(BIN)/python benchmarks/speed.py

.venv/.installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -e .
	$(BIN)/python -m compileall -q mutators judge
	touch $@

.venv/.installed-dev: .venv/.installed
	$(BIN)/pip install -q "$(TORCH)" -e ".[dev]"
	touch $@
