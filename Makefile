# The Python that builds .venv, as in: make demo PYTHON=python3.13
PYTHON ?= python3
UV ?= uv
BIN := .venv/bin

.PHONY: demo voice test bench gallery wheel-check lowest-check lock setup setup-dev

demo: setup
	$(BIN)/gd-video render overshoot

voice:
	@sh scripts/setup.sh "$(PYTHON)" voice

test: setup-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest -n auto

bench: setup-dev
	$(BIN)/python benchmarks/render.py

gallery: voice
	$(BIN)/python scripts/gallery.py

wheel-check: setup
	@sh scripts/check-wheel.sh

lowest-check:
	@sh scripts/check-lowest.sh "$(UV)"

# Keeps the versions already locked wherever pyproject.toml still allows them, and gives every Python the same.
lock:
	$(UV) pip compile pyproject.toml --extra dev --universal --python-version 3.11 --fork-strategy fewest \
		--no-header --no-annotate --quiet --output-file requirements.lock

setup:
	@sh scripts/setup.sh "$(PYTHON)"

setup-dev:
	@sh scripts/setup.sh "$(PYTHON)" dev
