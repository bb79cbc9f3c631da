#!/usr/bin/env bash
# `install.sh BUILD_FOLDER PREFIX`. Everything goes into PREFIX/lib/assay, so that its libraries hide
# none of the system's. Two links lead there. Run it through `make install`.
set -euo pipefail
cd "$(dirname "$0")/.."

readonly build=$1 prefix=$2
readonly root=$prefix/lib/assay

fail() {
  echo "$1" >&2
  exit 1
}

if [[ -e $root && ! -e $root/lib/libassay.so ]]; then
  fail "$root exists, and is not assay's: move it, or give another PREFIX."
fi
if ! mkdir -p "$prefix"/{bin,lib/cmake} || ! staged=$(mktemp -d "$root.XXXXXX"); then
  fail "Cannot write to $prefix: give a folder of your own, as in make install PREFIX=\$HOME/.local."
fi
trap 'rm -rf "$staged"' EXIT
chmod 755 "$staged"
scripts/stage.sh "$build" "$staged"
rm -rf "$root"
mv "$staged" "$root"
ln -sfT ../lib/assay/bin/assay "$prefix/bin/assay"
ln -sfT ../assay/lib/cmake/assay "$prefix/lib/cmake/assay"
echo "Installed $prefix/bin/assay"
