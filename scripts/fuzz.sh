#!/usr/bin/env bash
# `fuzz.sh BUILD_FOLDER SECONDS [TARGET…]` runs each target of tests/fuzz. Run it through make.
set -euo pipefail
cd "$(dirname "$0")/.."

readonly build=$1 seconds=$2
shift 2

fuzz() {
  local folder=$1/fuzz/$3
  mkdir -p "$folder/corpus"
  if ASSAY_FUZZ_TARGET=$3 "$1/tests/assay-fuzz" -max_total_time="$2" -max_len=4096 -timeout=20 \
    -close_fd_mask=2 -artifact_prefix="$folder/" "$folder/corpus" "tests/fuzz/seeds/$3" \
    >"$folder/log" 2>&1; then
    echo "$3: $(grep --text ^Done "$folder/log")"
  else
    echo "$3: a fault; see $folder/log, and keep its input in tests/fuzz/seeds/$3"
    return 1
  fi
}
export -f fuzz

seeds=(tests/fuzz/seeds/*)
(($#)) || set -- "${seeds[@]##*/}"
printf '%s\n' "$@" | xargs -n 1 -P "${JOBS:-$(nproc)}" bash -c 'fuzz "$@"' fuzz "$build" "$seconds"
