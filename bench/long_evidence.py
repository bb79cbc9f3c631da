"""WiCE claims against their own page, and against that page among many others."""

from functools import partial

from bench.common import balanced_accuracy, conclude, parse_flags, read_rows, timed
from bench.programs import accepts, check


def main() -> None:
    flags = parse_flags(__doc__)
    padded = read_rows(flags, "verify/wice_long")
    by_number = {row["id"].rpartition("-")[2]: row for row in read_rows(flags, "verify/wice")}
    sets = {"own page": [by_number[row["id"].rpartition("-")[2]] for row in padded], "long": padded}
    check(flags, padded[:1])
    accuracy, seconds = {}, {}
    for name, rows in sets.items():
        elapsed, results = timed(partial(check, flags, rows))
        accuracy[name], seconds[name] = (
            balanced_accuracy(rows, map(accepts, results)),
            round(elapsed, 1),
        )
    conclude({}, claims=len(padded), balanced_accuracy=accuracy, seconds=seconds)


if __name__ == "__main__":
    main()
