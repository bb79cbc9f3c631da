#!/usr/bin/env bash
# Tries each way to install assay, as an ordinary user with an empty home folder, no network and no
# checkout. With `--git` it also lets pip build the last commit, which takes as long as a cold build.
# Run it through `make test-installs`.
set -euo pipefail
cd "$(dirname "$0")/.."

readonly checkout=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
readonly models=$scratch/bundle/models
readonly verifier=$models/MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli

as_stranger() {
  "$checkout/.deps/package/bin/bwrap" --unshare-user --uid 1000 --gid 1000 --unshare-net \
    --ro-bind / / --dev /dev --tmpfs "$checkout" --tmpfs "$HOME" --tmpfs /tmp \
    --bind "$scratch" "$scratch" --chdir "$scratch" --clearenv \
    --setenv HOME "$(mktemp -d -p "$scratch")" --setenv PATH /usr/local/bin:/usr/bin:/bin "$@"
}

# `expect WHAT WORDS COMMAND…` runs the command, and looks for the words in its output.
expect() {
  local output
  if output=$(as_stranger "${@:3}" 2>&1) && [[ $output == *"$2"* ]]; then
    echo "ok: $1"
  else
    printf 'FAILED: %s\n%s\n' "$1" "$output" >&2
    exit 1
  fi
}

unpack() {
  mkdir "$scratch/$1"
  tar --extract --file "$2" --directory "$scratch/$1" --strip-components 1
}

try_program() {
  expect "$1 checks" "contradicted" "$2" check answer.md --against sources --verifier "$verifier"
  expect "$1 reads a PDF" "北京" "$2" text chinese.pdf
}

try_python() {
  expect "$1 checks from Python" "contradicted" "${@:2}" -c "import assay
print(assay.check('Curie died in 1944.', context='Curie died in 1934.', verifier='$verifier').claims)"
}

# The environment's Python must lie outside the checkout too.
install_with_pip() {
  "$scratch/python/bin/python" -m venv "$scratch/$1"
  "$scratch/$1/bin/pip" install --quiet "$2"
}

cp -r examples/{answer.md,sources,cpp} tests/fixtures/documents/chinese.pdf "$scratch"
cp -a .deps/python "$scratch/python"

unpack bundle dist/*-with-models.tar.gz
expect "the bundle indexes" "" bundle/bin/assay index add index sources chinese.pdf --dense
expect "the bundle checks" "contradicted" bundle/bin/assay check answer.md --index index --rerank
expect "the bundle has every mode" "contradicted" \
  bundle/bin/assay check answer.md --index index --mode thorough
expect "the bundle is well" "✓ verifier" bundle/bin/assay doctor --offline

unpack archive dist/*-"$(uname -m)".tar.gz
try_program "the archive" archive/bin/assay

make install PREFIX="$scratch/prefix" >/dev/null
try_program "make install" prefix/bin/assay
# With the system's own compiler, as a user would.
env PATH=/usr/local/bin:/usr/bin:/bin:"$PATH" sh -ec "
  cmake -S '$scratch/cpp' -B '$scratch/example' -DCMAKE_PREFIX_PATH='$scratch/prefix'
  cmake --build '$scratch/example'" >/dev/null
expect "find_package" "contradicted: Marie Curie died" example/check_answer --verifier "$verifier"

install_with_pip wheel dist/*.whl
try_program "the wheel" wheel/bin/assay
try_python "the wheel" wheel/bin/python

install_with_pip client dist/client/*.whl
try_python "the client" env ASSAY_PROGRAM=archive/bin/assay client/bin/python

if [[ ${1:-} == --git ]]; then
  install_with_pip git "git+file://$checkout"
  try_program "pip from git" git/bin/assay
  try_python "pip from git" git/bin/python
fi
