#!/usr/bin/env bash
# Makes dist/assay-VERSION-linux-ARCH.tar.gz: the program and all that it loads, but for glibc.
# Then it runs the archive from another folder. Run it through `make package`.
set -euo pipefail
cd "$(dirname "$0")/.."

readonly program=$1/bin/assay
readonly tools=$PWD/.deps/build
readonly most_bytes=400000000
name=$("$program" --version | tr ' ' -)-linux-$(uname -m)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
readonly root=$scratch/staged/$name

fail() {
  echo "$1" >&2
  exit 1
}

libraries_of() {
  ldd "$1" | sed -n 's/.* => \(.*\) (0x.*/\1/p'
}

copy_licences() {
  local record package source
  record=$(grep -lF "\"lib/$(basename "$1")\"" "$tools"/conda-meta/*.json | head -1)
  package=$(basename "$record" .json)
  [[ -d $root/licenses/$package ]] && return
  mkdir -p "$root/licenses/$package"
  sed -n 's/^ *"license": "\(.*\)",$/\1/p' "$record" >"$root/licenses/$package/SPDX"
  source=$(sed -n 's/^ *"extracted_package_dir": "\(.*\)",$/\1/p' "$record")/info/licenses
  if [[ -d $source ]]; then
    cp -r "$source/." "$root/licenses/$package"
  else
    echo "warning: no licence text for $package is at hand, so only its name is packed" >&2
  fi
}

mkdir -p "$root"/{bin,lib,ssl} dist
cp -r README.md LICENSE docs examples "$root"
cp "$tools/ssl/cacert.pem" "$root/ssl"
strip -o "$root/bin/assay" "$program"
# shellcheck disable=SC2016 # the loader expands it
patchelf --force-rpath --set-rpath '$ORIGIN/../lib' "$root/bin/assay"

# MKL, under LibTorch, opens its kernels for the CPU at run time, so ldd does not list them.
shopt -s nullglob
mapfile -t libraries < <(libraries_of "$program" | grep -F "$tools/")
for library in "${libraries[@]}" "$tools"/lib/libmkl_{def,mc3,avx*,vml_*}.so.*; do
  cp --dereference "$library" "$root/lib"
  copy_licences "$library"
done

readonly archive=dist/$name.tar.gz
tar --create --gzip --owner=0 --group=0 --file "$archive" --directory "$scratch/staged" "$name"
rm -r "$scratch/staged"
bytes=$(stat --format %s "$archive")
((bytes < most_bytes)) || fail "$archive has $bytes bytes, over the limit of $most_bytes."

tar --extract --file "$archive" --directory "$scratch"
if libraries_of "$scratch/$name/bin/assay" | grep -F "$PWD/"; then
  fail "The packed program still loads these from the checkout."
fi
cp -r tests/fixtures/models/deberta-v3 "$scratch/model"
(cd "$scratch/$name" &&
  env -i ASSAY_CACHE="$scratch/cache" bin/assay check examples/answers.jsonl \
    --verifier ../model >/dev/null) || fail "The packed program does not run."
echo "$archive: $((bytes / 1000000)) MB"
