#!/usr/bin/env bash
# `install-pdftotext.sh ROOT LIBRARIES` puts pdftotext into ROOT/libexec. It looks for its data in
# ROOT/share/poppler, and for its libraries in LIBRARIES.
set -euo pipefail

tools=$(cd "$(dirname "$0")/.." && pwd)/.deps/build
readonly tools folder=$1/libexec libraries=$2
library=$(patchelf --print-needed "$tools/bin/pdftotext" | grep '^libpoppler')

# conda pads the data folder's path with NULs, which cut off every name that Poppler appends. It
# then finds no character map, and drops much Chinese and Japanese text. Slashes pad harmlessly.
readonly prefix_bytes=255
slashes=$(printf "%$((prefix_bytes - 2))s" | tr ' ' /)
escaped=$(printf %s "$tools" | sed 's/[][\.*^$|]/\\&/g')
padding=$((prefix_bytes - $(printf %s "$tools" | wc -c)))

mkdir -p "$folder"
rm -f "$folder"/pdftotext*
LC_ALL=C sed "s|$escaped/share/poppler\x00\{$padding\}|..$slashes/share/poppler|g" \
  "$tools/lib/$library" >"$folder/$library"
cp "$tools/bin/pdftotext" "$folder/pdftotext.bin"
patchelf --force-rpath --set-rpath "\$ORIGIN:$libraries" "$folder/pdftotext.bin" "$folder/$library"

cat >"$folder/pdftotext" <<'END'
#!/bin/sh
cd "${0%/*}" && exec ./pdftotext.bin "$@"
END
chmod +x "$folder/pdftotext"
