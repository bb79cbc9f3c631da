#!/usr/bin/env bash
# `fuzz.sh BUILD_FOLDER SECONDS [TARGET…]` runs each target of tests/fuzz. Run it through make.
set -euo pipefail
cd "$(dirname "$0")/.."

build=$1 seconds=$2
shift 2

fuzz() {
  local build=$1 seconds=$2 target=$3
  local folder=$build/fuzz/$target
  mkdir -p "$folder/corpus"
  if ASSAY_FUZZ_TARGET=$target "$build/tests/assay-fuzz" -max_total_time="$seconds" -max_len=4096 \
    -timeout=20 -close_fd_mask=2 -artifact_prefix="$folder/" "$folder/corpus" \
    "tests/fuzz/seeds/$target" >"$folder/log" 2>&1; then
    echo "$target: $(grep --text ^Done "$folder/log")"
  else
    echo "$target: a fault; see $folder/log, and keep its input in tests/fuzz/seeds/$target"
    return 1
  fi
}
export -f fuzz
export LSAN_OPTIONS="suppressions='$PWD/tests/support/leaks.txt'"

seeds=(tests/fuzz/seeds/*)
(($#)) || set -- "${seeds[@]##*/}"
printf '%s\n' "$@" | xargs -n 1 -P "${JOBS:-$(nproc)}" bash -c 'fuzz "$@"' fuzz "$build" "$seconds"
