#!/usr/bin/env bash
# Fills dist/ with an archive, a bundle that also has the default models, a wheel with the program,
# and a wheel with the client alone. Run it through `make package`.
set -euo pipefail
cd "$(dirname "$0")/.."

readonly build=$1 most_bytes=400000000
name=$("$build/bin/assay" --version | tr ' ' -)-linux-$(uname -m)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
readonly root=$scratch/$name

pack() {
  tar --create --gzip --owner=0 --group=0 --file "$1" --directory "$scratch" "$name"
}

# Using each model once downloads just the files that the program reads.
add_models() {
  local hub=$scratch/hub repository folder
  export HF_HUB_CACHE=$hub ASSAY_CACHE=$scratch/cache ASSAY_CONFIG=none
  "$root/bin/assay" index add "$scratch/index" examples/sources --dense >/dev/null
  "$root/bin/assay" check examples/answer.md --index "$scratch/index" --rerank >/dev/null
  "$root/bin/assay" check examples/answer.md --against examples/sources --mode fast >/dev/null
  for repository in "$hub"/models--*; do
    folder=${repository#"$hub"/models--}
    folder=$root/models/${folder/--//}
    mkdir -p "$folder"
    cp -r --dereference "$repository"/snapshots/*/. "$folder"
  done
}

mkdir -p dist
scripts/stage.sh "$build" "$root"
pack "dist/$name.tar.gz"
bytes=$(stat --format %s "dist/$name.tar.gz")
if ((bytes >= most_bytes)); then
  echo "dist/$name.tar.gz has $bytes bytes, over the limit of $most_bytes." >&2
  exit 1
fi
ASSAY_STAGED=$root .deps/package/bin/python -m build --wheel --no-isolation --outdir dist . >/dev/null
.deps/package/bin/python -m build --wheel --no-isolation --outdir dist/client python >/dev/null
add_models
pack "dist/$name-with-models.tar.gz"
du --si "dist/$name"*.tar.gz dist/*.whl dist/client/*.whl
