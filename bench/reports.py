"""Verdicts and pages among generated PDF reports that differ only in company, year and figures."""

import random
import tempfile
from collections import Counter
from pathlib import Path

from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import PageBreak, Paragraph, SimpleDocTemplate, Table

from bench.common import Row, conclude, parse_flags
from bench.programs import as_lines, run

FIRST_NAMES = [
    "Alder",
    "Brisk",
    "Corvo",
    "Dunmore",
    "Elkin",
    "Farrow",
    "Galen",
    "Harlow",
    "Ingram",
    "Juniper",
]
COMPANIES = [
    f"{name} {trade}" for name in FIRST_NAMES for trade in ("Foods", "Mining", "Logistics")
]
YEARS = range(2014, 2024)
# The page, the range of the figure, and how the report and a claim put it. Only the cover says
# whose report it is, and of what year.
FACTS = {
    "revenue": (
        2,
        range(100, 999),
        "Revenue for the year was ${} million.",
        "{c} had revenue of ${n} million in {y}.",
    ),
    "staff": (
        3,
        range(1000, 9999),
        "The company employed {:,} people at year end.",
        "In {y}, {c} employed {n:,} people.",
    ),
    "sites": (3, range(11, 99), "We operated {} sites.", "{c} operated {n} sites in {y}."),
    "profit": (4, range(10, 99), "", "{c}'s net profit in {y} was ${n} million."),
}
FILLER = (
    "The board met regularly and reviewed the plans of each division. Demand was steady in most "
    "markets, although the cost of energy remained a concern for customers and suppliers alike."
)

type Figures = dict[str, int]


def write_report(path: Path, company: str, year: int, figures: Figures) -> None:
    styles = getSampleStyleSheet()
    said = {name: fact[2].format(figures[name]) for name, fact in FACTS.items()}
    table = [
        ["Item", "Amount"],
        ["Net profit", f"${figures['profit']} million"],
        ["Dividend", "$2 million"],
    ]
    story = [
        Paragraph(company, styles["Title"]),
        Paragraph(f"Annual Report {year}", styles["Heading2"]),
    ]
    for heading, body in (
        ("Results", Paragraph(f"{FILLER} {said['revenue']}")),
        ("Operations", Paragraph(f"{said['staff']} {FILLER} {said['sites']}")),
        ("Accounts", Table(table)),
    ):
        story += [PageBreak(), Paragraph(heading, styles["Heading2"]), body]
    SimpleDocTemplate(str(path)).build(story)


def make_claim(
    draw: random.Random, reports: dict[tuple[str, int], Figures], files: dict[tuple[str, int], str]
) -> Row:
    """A false figure is a true one of another year or company, which is the hardest kind."""
    company, year = draw.choice(COMPANIES), draw.choice(YEARS[1:])
    name = draw.choice(list(FACTS))
    kind = draw.choice(("true", "true", "last year's", "another's", "no such report"))
    origin = {
        "last year's": (company, year - 1),
        "another's": (draw.choice(COMPANIES), year),
        "no such report": (company, YEARS[-1]),
    }
    figure = reports[origin.get(kind, (company, year))][name]
    verdict = "supported" if figure == reports[company, year][name] else "contradicted"
    place = [files[company, year], FACTS[name][0]]
    if kind == "no such report":
        year, verdict, place = YEARS[-1] + 1, "unverifiable", []
    return {
        "claim": FACTS[name][3].format(c=company, y=year, n=figure),
        "kind": kind,
        "verdict": verdict,
        "place": place,
    }


def is_right(row: Row, result: Row) -> bool:
    (claim,) = result["claims"]
    places = [[Path(quote["source"]).name, quote["page"]] for quote in claim["evidence"]]
    return claim["verdict"] == row["verdict"] and (not row["place"] or places[0] == row["place"])


def main() -> None:
    flags = parse_flags(__doc__, size=400)
    draw = random.Random(flags.split)
    reports = {
        (company, year): {name: draw.choice(fact[1]) for name, fact in FACTS.items()}
        for company in COMPANIES
        for year in YEARS
    }
    files = {
        key: f"{number:03}.pdf"
        for number, key in enumerate(draw.sample(list(reports), len(reports)))
    }
    rows = [make_claim(draw, reports, files) for _ in range(flags.size)]
    feed = as_lines(rows)
    shares = {}
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as index:
        for key, figures in reports.items():
            write_report(Path(folder) / files[key], *key, figures)
        run(flags, "index", "add", index, folder)
        for name, source in {"index": index, "against": folder}.items():
            results = run(
                flags, "check", "-", f"--{name}", source, "--verifier", flags.model, feed=feed
            )
            wrong = [
                row for row, result in zip(rows, results, strict=True) if not is_right(row, result)
            ]
            shares[name] = round(1 - len(wrong) / len(rows), 3)
            kinds = dict(Counter(row["kind"] for row in wrong))
            print(f"--{name}: {shares[name]:.1%} right; wrong: {kinds}")
    conclude({}, right_verdict_and_page=shares)


if __name__ == "__main__":
    main()
