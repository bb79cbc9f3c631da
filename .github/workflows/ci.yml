name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
      # Compiled objects and lint results are found by content, so an older cache still helps.
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cache/assay-lint
            ~/.cache/ccache
            ~/.cache/huggingface
            build/cargo
          key: ci-${{ hashFiles('deps/*') }}-${{ github.sha }}
          restore-keys: ci-${{ hashFiles('deps/*') }}-
      - run: .ci/run
