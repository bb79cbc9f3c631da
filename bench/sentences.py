"""Sentence boundaries as `assay check` reports them, beside pySBD's."""

from collections import Counter
from collections.abc import Sequence

import pysbd

from bench.common import conclude, parse_flags, read_rows
from bench.programs import check

type Splits = Sequence[Sequence[str]]


def without_spaces(splits: Splits) -> list[list[str]]:
    return [["".join(sentence.split()) for sentence in split] for split in splits]


def scores(found: Splits, gold: Splits) -> dict[str, float]:
    both = list(zip(without_spaces(found), without_spaces(gold), strict=True))
    matches = sum((Counter(ours) & Counter(right)).total() for ours, right in both)
    sentences = sum(len(ours) + len(right) for ours, right in both)
    return {
        "texts_right": sum(ours == right for ours, right in both),
        "sentence_f1": round(200 * matches / sentences, 1),
    }


def main() -> None:
    flags = parse_flags(__doc__)
    segmenter = pysbd.Segmenter(language="en")
    figures = {}
    for name in ("golden_rules", "ud_ewt"):
        rows = read_rows(flags, f"sentences/{name}")
        texts, gold = [row["text"] for row in rows], [row["sentences"] for row in rows]
        results = check(flags, [{"response": text, "context": []} for text in texts], "lexical")
        ours = [
            [text[begin:end] for begin, end in result["sentences"]]
            for text, result in zip(texts, results, strict=True)
        ]
        theirs = [segmenter.segment(text) for text in texts]
        figures[name] = {"assay": scores(ours, gold), "pysbd": scores(theirs, gold)}
        print(f"{name}, {len(rows)} texts: {figures[name]}")
    conclude({}, **figures)


if __name__ == "__main__":
    main()
