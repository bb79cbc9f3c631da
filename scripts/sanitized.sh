#!/usr/bin/env bash
# `sanitized.sh BUILD_FOLDER COMMAND…` fails if a sanitizer reports on any process of the command,
# also on one whose messages and status a test does not look at. Run it through make.
set -euo pipefail
cd "$(dirname "$0")/.."

reports=$PWD/$1/reports
shift
rm -rf "$reports"
mkdir -p "$reports"

export ASAN_OPTIONS="log_path='$reports/address':detect_stack_use_after_return=0"
export LSAN_OPTIONS="suppressions='$PWD/tests/support/leaks.txt':print_suppressions=0"
export UBSAN_OPTIONS="log_path='$reports/undefined':print_stacktrace=1"
# LibTorch and oneDNN are not built with it, so their own locks cannot be seen.
export TSAN_OPTIONS="log_path='$reports/thread':ignore_noninstrumented_modules=1"
# Archer tells TSan where OpenMP's threads meet. Its package renames it, to keep it from loading.
export OMP_TOOL_LIBRARIES=$PWD/.deps/sanitize/lib/libarcher.so.bak

status=0
"$@" || status=$?
if grep --recursive --with-filename '^SUMMARY' "$reports"; then exit 1; fi
exit "$status"
