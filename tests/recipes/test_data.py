"""`assay data`, with the worked examples of the published methods."""

import json
from collections import Counter
from pathlib import Path

import pytest
from support.commands import TINY, read, run, write

pytestmark = pytest.mark.usefixtures("in_own_folder")


def step(name, rows, *flags):
    """Gives the rows that it makes, and the count of each reason for a drop."""
    done = run("data", name, write(Path("in.jsonl"), rows), "--dropped=dropped.jsonl", *flags)
    reasons = Counter(line["reason"] for line in read(Path("dropped.jsonl")))
    assert all(f"dropped {count}: {reason}" in done.stderr for reason, count in reasons.items())
    return [json.loads(line) for line in done.stdout.splitlines()], reasons


def refusal(name, rows, *flags):
    return run("data", name, write(Path("in.jsonl"), rows), *flags, status=2).stderr


def scored(supported, words, claims=20, **more):
    scores = {"claims": claims, "supported": supported}
    return {"id": "q", "prompt": "Why?", "response": "w " * words, "scores": scores, **more}


def words_of(turns):
    return len(turns[0]["content"].split())


WORKED = [scored(18, 100), scored(16, 200), scored(10, 210), scored(8, 300), scored(13, 190)]


def test_the_best_is_the_most_precise_whole_sample():
    faulty = [scored(20, 5, finish_reason="length"), scored(20, 6, malformed="x"), scored(0, 7, 0)]
    (best,), reasons = step("best", [*faulty, scored(9, 50, 10), *WORKED], "--system=Be brief.")
    assert words_of(best["completion"]) == 100
    assert [turn["content"] for turn in best["prompt"]] == ["Be brief.", "Why?"]
    assert sorted(reasons.values()) == [1, 1, 1, 5]


def test_a_pair_has_the_widest_margin_at_a_like_length():
    (pair,), _ = step("pairs", WORKED)
    assert (words_of(pair["chosen"]), words_of(pair["rejected"])) == (200, 210)
    assert "too unlike in length" in refusal("pairs", WORKED, "--length-gap=0.01")
    assert "differ by 0.6" in refusal("pairs", WORKED, "--margin=0.6")


def test_scores_must_be_those_of_the_samples():
    scores = write(Path("scores.jsonl"), [{"id": "other", "reward": 1}])
    assert 'scores.jsonl:1: the id is "other"' in refusal("best", WORKED[:1], "--scores", scores)
    assert "1 lines, and there are 5" in refusal("best", WORKED, "--scores", scores)


def test_labels_come_from_the_reward_and_train():
    true, false = "Marie Curie died in 1934.", "Marie Curie died in 1944."
    texts = [true, f"{true} {false}", false, ""]
    samples = [{"prompt": "When?", "context": true, "response": text} for text in texts]
    flags = ["--preset=factalign", "--verifier=lexical", "--set=terms.f1.k=1", "-o", "s.jsonl"]
    run("reward", write(Path("in.jsonl"), samples), *flags)
    rows, reasons = step("labels", samples, "--scores=s.jsonl")
    assert ([row["label"] for row in rows], reasons) == ([True, False, False], {"it is empty": 1})
    assert [each["desirable"] for each in rows[1]["sentences"]] == [True, False]
    rows, _ = step("labels", samples, "--scores=s.jsonl", "--quantile=0.33")
    assert [row["label"] for row in rows] == [True, True, False]
    run("train", "kto", "--model", TINY, "--data", write(Path("kto.jsonl"), rows), "--out=kto")


def test_the_best_are_desirable_though_many_tie():
    samples = [{"prompt": "When?", "response": "Now.", "reward": each} for each in (0, 1, 1, 1)]
    rows, _ = step("labels", samples, "--quantile=0.75")
    assert [row["label"] for row in rows] == [False, True, True, True]


def tries(name, right):
    said = ["true"] * right + ["false"] * (8 - right)
    return [{"id": name, "prompt": name, "label": "supported", "response": each} for each in said]


def test_difficulty_is_the_share_of_wrong_samples():
    samples = tries("a", 7) + tries("b", 4) + tries("c", 3)
    rows, _ = step("difficulty", samples)
    assert [(row["difficulty"], row["band"]) for row in rows] == [
        (0.125, "easy"),
        (0.5, "medium"),
        (0.625, "hard"),
    ]
    blind = write(Path("blind.jsonl"), tries("a", 8) + tries("b", 4))
    rows, _ = step("difficulty", samples, "--blind", blind)
    assert [row["id"] for row in rows] == ["b", "c"]


def test_a_trace_is_kept_if_it_is_right_and_quotes_truly():
    thoughts = [("x", "false"), ('It says "tea is cold".', "true"), ('"Tea is hot".', "true")]
    texts = ["true", *(f"<think>{a}</think><answer>{b}</answer>" for a, b in thoughts * 2)]
    case = {"prompt": "Tea is hot. Is it?", "label": "supported"}
    (row,), reasons = step("traces", [case | {"response": text} for text in texts])
    assert row["completion"][0]["content"] == texts[3]
    assert sorted(reasons.values()) == [1, 1, 2, 2]


def test_rules_write_a_trace():
    case = {"claim": "Tea is not green.", "evidence": ["Milk is white. Tea is green."]}
    (row,), _ = step("traces", [case | {"label": "contradicted", "prompt": "?"}], "--by-rules")
    assert row["completion"][0]["content"] == (
        '<think>The evidence says "Tea is green." Words found: Tea yes, not no, green yes.</think>'
        "<answer>false</answer>"
    )


def test_a_curriculum_rises_and_replays():
    rows, _ = step("curriculum", [{"text": "x", "difficulty": i} for i in range(90)])
    phases = [[row["difficulty"] for row in rows if row["phase"] == n] for n in (1, 2, 3)]
    assert [row["phase"] for row in rows] == [1] * 30 + [2] * 33 + [3] * 33
    assert all(set(range(30 * i, 30 * i + 30)) <= set(phases[i]) for i in range(3))
    assert phases[0] != sorted(phases[0])
    assert max(phases[1]) == 59


def test_duplicates_go_unless_their_labels_or_evidence_differ():
    long = " ".join(f"w{i}" for i in range(30))
    first = {"claim": "a b c d e", "evidence": long, "label": "supported"}
    changes = [
        {},
        {"claim": "A b, c d e."},
        {"evidence": long + " more"},
        {"claim": "a b c d f"},
        {"label": "contradicted"},
        {"evidence": "other"},
    ]
    rows, reasons = step("filter", [first | each for each in changes], "--unique")
    assert [row["id"] for row in rows] == [f"in.jsonl:{line}" for line in (1, 4, 5, 6)]
    assert reasons == {"it is a duplicate": 1, "it is a near-duplicate": 1}


def test_a_test_prompt_is_found_within_a_longer_one():
    leaked = "Who was the first woman to win a Nobel Prize?"
    Path("test.txt").write_text(f"{leaked}\nWhy tea?\n")
    prompts = [f"Think well, and then answer this for me. {leaked}", "why tea", "Who was Curie?"]
    rows, _ = step("filter", [{"prompt": each} for each in prompts], "--exclude=test.txt")
    assert [row["prompt"] for row in rows] == prompts[2:]


@pytest.mark.parametrize(
    ("flags", "kept"),
    [
        (["--where=n>=4"], [4, 5]),
        (["--where=n<2", "--where=n!=0"], [1]),
        (["--where=label=true,x"], [0, 3]),
        (["--where=prompt!~^(w ){2}"], [0, 1]),
        (["--require=prompt", "--max-words=2"], [1, 2]),
        (["--min-words=5"], [5]),
        (["--cap=label=1"], [0, 1]),
        (["--balance=label"], [0, 1, 2, 3]),
    ],
)
def test_each_filter(flags, kept):
    rows = [{"n": n, "prompt": "w " * n, "label": n % 3 == 0} for n in range(6)]
    assert [row["n"] for row in step("filter", rows, *flags)[0]] == kept


def test_parts_share_no_group_whatever_the_seed():
    rows = [{"text": "x", "source": i // 4} for i in range(400)]
    one, _ = step("sample", rows, "--by=source", "--part=0,0.3")
    other, _ = step("sample", rows, "--by=source", "--part=0.3,1", "--seed=5")
    assert 80 < len(one) == 400 - len(other) < 160
    assert not {row["source"] for row in one} & {row["source"] for row in other}


def test_map_keeps_text_as_text():
    rows = [{"title": "{text}", "text": "Born 1867", "list": [1]}, {"title": "B", "text": "None"}]
    flags = [r"--match=text=born (\d+)", "--set=a={title} {{{1}}}", "--set=b={list}", "--keep=a,b"]
    made, reasons = step("map", rows, *flags)
    assert made == [{"id": "in.jsonl:1", "a": "{text} {1867}", "b": [1]}]
    assert reasons.total() == 1
    assert 'in.jsonl:1: there is no "titel"' in refusal("map", rows, "--set=a={titel}")
    assert "no regular expression" in refusal("map", rows, "--match=text=(")
    assert "overwrite an input" in refusal("map", rows, "-o", "in.jsonl")


def test_a_table_may_have_any_columns():
    Path("sums.csv").write_text("first,more\n1,2\n")
    done = run("data", "map", "sums.csv", "--set=prompt={first} + {more}?", "--keep=prompt")
    assert json.loads(done.stdout)["prompt"] == "1 + 2?"
    refused = run("train", "sft", "--model", TINY, "--data=sums.csv", "--dry-run", status=2)
    assert "sums.csv" in refused.stderr
    assert '"completion"' in refused.stderr


def test_the_rows_of_verl_train_here_too():
    case = {"claim": "Tea is hot.", "evidence": ["Tea is hot."], "label": "supported"}
    Path("p.txt").write_text("{{evidence}} {{claim}}")
    (row,), _ = step("map", [case], "--prompt=verify=p.txt", "--layout=verl")
    assert row["prompt"] == [{"role": "user", "content": '"Tea is hot." "Tea is hot."'}]
    assert row["reward_model"]["ground_truth"] == "supported"
    flags = ["--preset=verifier", "--max-tokens=4", "--out=rl"]
    run("train", "grpo", "--model", TINY, "--data", write(Path("rl.jsonl"), [row]), *flags)


PAGES = [
    {"title": "Marie Curie", "text": "Marie Curie was born in Warsaw in 1867. She died in France."},
    {"title": "Paris (film)", "text": "Paris is a film of 2008 by Cedric Klapisch and his crew."},
    {"title": "Tea", "text": "Tea is a drink."},
]


def test_questions_are_linked_to_the_pages_that_answer_them():
    asked = [
        ("where was marie curie born", "Warsaw"),
        ("Who made Paris?", "Cédric Klapisch"),
        ("Who was Marie Curie's husband?", "Pierre"),
        ("What is milk?", "white"),
    ]
    corpus = write(Path("pages.jsonl"), PAGES)
    questions = [{"prompt": prompt, "answers": [answer]} for prompt, answer in asked]
    rows, reasons = step("knowledge", questions, "--corpus", corpus, "--base=base.jsonl")
    assert [row["title"] for row in rows] == [["Marie Curie"], ["Paris (film)"]]
    assert reasons == {"no linked document holds its answer": 1, "no document is linked to it": 1}
    assert [page["text"] for page in read(Path("base.jsonl"))] == [p["text"] for p in PAGES[:2]]


def test_edits_make_one_true_and_one_false_claim():
    towns = ["Oslo", "Rome", "Lima", "Riga", "Bonn"]
    jobs = ["painted ships with red sails", "trained horses for cold hills"]
    pages = [
        {"text": f"Ann was born in June {1800 + i} in {towns[i % 5]}. Bob {jobs[i % 2]}."}
        for i in range(120)
    ]
    rows, _ = step("claims", pages)
    kinds = {"number", "month", "name", "negation", "dropped sentence", "added clause"}
    assert {row["edit"] for row in rows} == kinds
    assert all(
        (row["claim"] in row["evidence"][0]) == (row["label"] == "supported") for row in rows
    )
    denials = Counter(row["label"] for row in rows if " not " in row["claim"])
    assert min(denials["supported"], denials["contradicted"]) > 0


def test_padding_keeps_the_evidence_and_stays_off_the_claim():
    pages = [
        {"text": f"The river number {i} runs to the sea past old mills."} for i in range(100, 1200)
    ]
    corpus = write(Path("pages.jsonl"), [{"text": "Marie Curie liked mills."}, *pages])
    evidence = ["Marie Curie lived in Paris. She liked old mills."]
    cases = [
        {"claim": "Marie Curie was a chemist.", "evidence": evidence, "label": label}
        for label in ["supported"] * 2 + ["unsupported"] * 2
    ]
    flags = ["--corpus", corpus, "--tokenizer", TINY]
    rows, _ = step("long", cases, *flags, "--tokens=1000,32000", "--spread")
    assert [row["length"] for row in rows] == [1000, 32000] * 2
    own = [[text for text in row["evidence"] if "river" not in text] for row in rows]
    assert own == [["Marie Curie lived in Paris.", "She liked old mills."]] * 4
    assert 30 < len(rows[1]["evidence"]) / len(rows[0]["evidence"]) < 34
    assert "too little to pad" in refusal("long", cases, *flags, "--tokens=100000")


@pytest.mark.parametrize("epochs", [0, 2])
def test_alignment_picks_rows_like_the_targets(epochs):
    tea = [{"prompt": f"Drink {i}?", "completion": "Green tea is hot."} for i in range(6)]
    noise = [{"prompt": f"Code {i}?", "completion": f"XQ{i * 7919}#%"} for i in range(12)]
    targets = write(Path("targets.jsonl"), tea[4:])
    flags = ["--targets", targets, "--model", TINY, "--lora=4", "--warmup-share=0.5"]
    rows, reasons = step("align", noise + tea[:4], *flags, "--keep=0.25", f"--epochs={epochs}")
    assert {row["completion"] for row in rows} == {"Green tea is hot."}
    assert (len(rows), reasons.total()) == (4, 12)
    assert all(0 < row["alignment"] <= 1 and 0 <= row["difficulty"] < 1 for row in rows)


def test_a_trained_checker_keeps_its_prompt_and_reasons():
    Path("p.txt").write_text("{{evidence}} {{claim}}")
    cases = [{"claim": "Tea is hot.", "evidence": ["Tea is hot."], "label": "supported"}]
    posed, _ = step("map", cases, "--prompt=verify-reasoning=p.txt")
    lessons = [posed[0] | {"completion": "<think>So.</think><answer>true</answer>"}]
    write(Path("lessons.jsonl"), lessons)
    flags = ["--steps=150", "--lr=1e-2", "--with-prompt=verify-reasoning=p.txt"]
    run("train", "sft", "--model", TINY, "--data=lessons.jsonl", "--out=sft", *flags)
    run("train", "sft", "--model=sft/model", "--data=lessons.jsonl", "--out=more", "--lora=2")
    done = run("check", write(Path("c.jsonl"), cases), "--verifier=more/model", "--format=jsonl")
    (claim,) = json.loads(done.stdout)["claims"]
    assert (claim["verdict"], claim["reasoning"]) == ("supported", "So.")


def test_a_prompt_does_not_vouch_for_its_own_claim():
    case = {
        "claim": "Tea is a blue drink.",
        "evidence": ["Tea is a drink."],
        "label": "unsupported",
    }
    (posed,), _ = step("map", [case], "--prompt=variants")
    rows = [each | {"response": "- Tea is a drink that is blue."} for each in (case, posed)]
    done = run("reward", write(Path("r.jsonl"), rows), "--preset=btprop", "--verifier=lexical")
    bare, prompted = map(json.loads, done.stdout.splitlines())
    assert bare["terms"] == prompted["terms"]
    assert bare["terms"]["anchor"] > 0
    assert bare["variants"] == {"listed": 1, "usable": 1, "contradicting": 0, "unusable_share": 0}


def test_the_rows_of_a_one_line_array_fall_into_both_parts():
    Path("rows.json").write_text(json.dumps([{"prompt": f"Q{i}?"} for i in range(40)]))
    assert 5 < len(run("data", "sample", "rows.json", "--part=0,0.5").stdout.splitlines()) < 35


def test_a_condition_matches_the_text_nan():
    kept, _ = step("filter", [{"name": "Nan"}, {"name": "Ann"}], "--where", "name=Nan")
    assert [row["name"] for row in kept] == ["Nan"]


def test_a_test_set_needs_only_the_first_text_field():
    rows = [{"claim": claim, "evidence": "E."} for claim in ("Tea is very hot.", "Snow is white.")]
    tests = write(Path("test.jsonl"), [{"claim": "Tea is very hot."}])
    kept, _ = step("filter", rows, "--text=claim", "--text=evidence", "--exclude", tests)
    assert [row["claim"] for row in kept] == ["Snow is white."]
