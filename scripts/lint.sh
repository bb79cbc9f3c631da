#!/usr/bin/env bash
# `lint.sh BUILD_FOLDER` runs every linter, and `lint.sh --fix` the formatters. Run it through make.
set -euo pipefail
cd "$(dirname "$0")/.."

readonly linters=.deps/lint/bin
readonly crate=(--manifest-path bridge/Cargo.toml)
readonly scripts=(page/*.js tests/page/*.js eslint.config.js)
PATH=$PWD/node_modules/.bin:$PWD/.deps/page/bin:$PATH
mapfile -t cpp_files < <(find src include examples tests bench bridge/include -name '*.cpp' -o -name '*.h')

if [[ $1 == --fix ]]; then
  "$linters/clang-format" -i "${cpp_files[@]}"
  "$linters/ruff" format --quiet
  prettier --log-level warn --write "${scripts[@]}" page/*.ts page/*.css
  cargo fmt "${crate[@]}"
  exit 0
fi

"$linters/clang-format" --dry-run --Werror "${cpp_files[@]}"
"$linters/shellcheck" .ci/run scripts/*.sh examples/training/*.sh
"$linters/ruff" format --quiet --diff
"$linters/ruff" check --quiet
"$linters/mypy" --strict bench scripts recipes
"$linters/mypy" --strict --python-version 3.10 python/assay examples/training
prettier --log-level warn --check "${scripts[@]}" page/*.ts page/*.css
eslint --max-warnings 0 "${scripts[@]}"
tsc --project page
cargo fmt "${crate[@]}" --check
cargo clippy "${crate[@]}" --quiet --target-dir "$1/cargo" -- --deny warnings
"$linters/python" scripts/tidy.py --build "$1"
