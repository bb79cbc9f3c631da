"""Balanced accuracy of `assay check` on each labelled file, beside the lexical baseline's."""

from bench.common import balanced_accuracy, conclude, parse_flags, read_rows, sample
from bench.programs import accepts, check

WHOLE = ("verify/fever_symmetric", "verify/factcheck_gpt")
SAMPLED = ("verify/summedits", "verify/expertqa", "responses/ragtruth")
# These show what carries over, so nothing is tuned on them.
HELD_OUT = ("verify/contract_nli", "verify/wice", "verify/wice_long")


def main() -> None:
    flags = parse_flags(__doc__, size=200)
    figures = {}
    for name in WHOLE + SAMPLED + (HELD_OUT if flags.split == "dev" else ()):
        rows = read_rows(flags, name)
        rows = rows if name in WHOLE else sample(rows, flags.size)
        figures[name] = {"rows": len(rows)} | {
            label: balanced_accuracy(rows, map(accepts, check(flags, rows, verifier)))
            for label, verifier in (("model", flags.model), ("lexical", "lexical"))
        }
        print(f"{name:24} {figures[name]}", flush=True)
    conclude({}, balanced_accuracy=figures)


if __name__ == "__main__":
    main()
