# A GitHub Actions workflow for a RAG application: copy it to .github/workflows/.
# Set the repository variable ASSAY_WHEEL to where you keep the wheel of `make package`.
name: Facts

on: pull_request

permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: ~/.cache/huggingface
          key: assay-models
      - run: pipx install "$ASSAY_WHEEL"
        env:
          ASSAY_WHEEL: ${{ vars.ASSAY_WHEEL }}
      # Here your application answers its test questions, and writes answers.csv.
      - run: assay check answers.csv -o results.jsonl --fail-under 0.75 --fail-under answered=0.7
      - run: assay report results.jsonl -o report.html
        if: always()
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: facts
          path: report.html
