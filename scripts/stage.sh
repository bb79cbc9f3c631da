#!/usr/bin/env bash
# `stage.sh BUILD_FOLDER ROOT` fills ROOT with the program, the library and all that they load, but
# for glibc. ROOT works wherever it is moved to, and holds no links, which a wheel cannot keep.
set -euo pipefail
cd "$(dirname "$0")/.."

readonly build=$1 root=$2 tools=$PWD/.deps/build
# shellcheck disable=SC2016 # the loader expands it
readonly own_libraries='$ORIGIN/../lib'

libraries_of() {
  ldd "$1" | sed -n 's/.* => \(.*\) (0x.*/\1/p'
}

copy_licences() {
  local record package source texts
  record=$(grep -lF "\"$1\"" "$tools"/conda-meta/*.json | head -1)
  package=$(basename "$record" .json)
  [[ -d $root/licenses/$package ]] && return
  mkdir -p "$root/licenses/$package"
  sed -n 's/^ *"license": "\(.*\)",$/\1/p' "$record" >"$root/licenses/$package/SPDX"
  source=$(sed -n 's/^ *"extracted_package_dir": "\(.*\)",$/\1/p' "$record")
  for texts in "$source"/{info,share}/licenses; do
    [[ -d $texts ]] && cp -r "$texts/." "$root/licenses/$package" && return
  done
  echo "warning: no licence text for $package is at hand, so only its name is packed" >&2
}

# One file may be needed under several names. Each becomes the one under which it was copied.
rename_needs() {
  local needed library
  for needed in $(patchelf --print-needed "$1"); do
    [[ -e $root/lib/$needed ]] && continue
    for library in "${libraries[@]}"; do
      if [[ $tools/lib/$needed -ef $library ]]; then
        patchelf --replace-needed "$needed" "$(basename "$library")" "$1"
        break
      fi
    done
  done
}

mkdir -p "$root"/{bin,lib,libexec,models,share,ssl}
cp -r README.md LICENSE docs examples recipes include "$root"
cp -r models/assay models/README.md "$root/models"
cp -r "$build/lib/cmake" "$root/lib"
cp "$tools/ssl/cacert.pem" "$root/ssl"
for binary in bin/assay lib/libassay.so; do
  strip -o "$root/$binary" "$build/$binary"
  patchelf --force-rpath --set-rpath "$own_libraries" "$root/$binary"
done

# MKL, under LibTorch, opens its kernels for the CPU at run time, so ldd does not list them.
shopt -s nullglob
mapfile -t libraries < <(
  { libraries_of "$build/bin/assay" && libraries_of "$tools/bin/pdftotext"; } | grep -F "$tools/"
)
for library in "${libraries[@]}" "$tools"/lib/libmkl_{def,mc3,avx*,vml_*}.so.*; do
  cp --dereference "$library" "$root/lib"
  copy_licences "lib/$(basename "$library")"
done
scripts/install-pdftotext.sh "$root" "$own_libraries"
for binary in "$root"/bin/assay "$root"/lib/*.so* "$root"/libexec/*.{bin,so*}; do
  rename_needs "$binary"
done
# FAISS's BLAS is MKL's dispatcher, which would open a threading layer that is not packed. So FAISS
# gets the MKL that LibTorch has loaded.
patchelf --replace-needed libblas.so.3 "$(basename "$root"/lib/libmkl_intel_lp64.so.*)" \
  "$root/lib/libfaiss.so"
rm "$root"/lib/lib{blas,poppler}.so.*
cp -r --dereference "$tools/share/poppler" "$root/share"
copy_licences share/poppler/cidToUnicode/Adobe-GB1
