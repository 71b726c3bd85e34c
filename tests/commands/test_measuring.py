"""`hakam agree`, `consensus` and `evaluate`."""

import csv
import json
import subprocess
import sys

import conllu
import pytest
from openpyxl import Workbook
from sklearn.metrics import cohen_kappa_score, precision_recall_fscore_support

from tests.support.files import jsonl, span

A, B = ["yes", "no", "yes", "yes", "no", "no"], ["yes", "no", "no", "yes", "no", "yes"]
LONG = [(n, name, label) for name, own in (("a", A), ("b", B)) for n, label in enumerate(own)]
WIDE = list(zip(range(6), A, B, strict=True))


def table(header, rows, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in [header.split(), *rows])


@pytest.fixture
def figures(hakam):
    def run(*arguments):
        layers = json.loads(hakam(*arguments, "--json").stdout)["layers"]
        return {
            layer: found | {name: each["value"] for name, each in found["measures"].items()}
            for layer, found in layers.items()
        }

    return run


def test_reference_vectors(data, figures, write):
    for case in json.loads((data / "vectors/agreement.json").read_text())["cases"]:
        if case["kind"] == "unitizing":
            begin, text = case["continuum"]["begin"], "x" * case["continuum"]["length"]
            marked = [
                [span(at - begin, at - begin + n, label) for at, n, by, label in case["spans"] if by == rater]
                for rater in (0, 1)
            ]
            files = [write(f"{n}.jsonl", jsonl({"text": text, "entities": own})) for n, own in enumerate(marked)]
            assert figures("agree", *files)["entities"]["alpha_unitizing"] == pytest.approx(
                case["expected"]["all"]["alpha"], abs=1e-9
            )
            continue
        rows = [
            (unit, rater, json.dumps(cell) if isinstance(cell, list) else cell)
            for unit, row in enumerate(case["ratings"])
            for rater, cell in enumerate(row)
            if cell is not None
        ]
        level = "sets" if case["kind"] == "sets" else "ratio" if case["ordered"] else "nominal"
        flags = ["--level", level, "--order", ",".join(map(str, case["categories"]))]
        found = figures("agree", write("v.csv", table("item rater answer", rows, ";")), *flags)["label"]
        expected = {name: each["value"] for name, each in case["expected"].items()}
        assert {name: found[name] for name in expected} == pytest.approx(expected, abs=1e-9), case["id"]


def test_simreluz(data, figures, hakam):
    path, columns = data / "agreement/simreluz/results/data.csv", ",".join(f"s{n}" for n in range(1, 12))
    found = figures("agree", path, "--level", "interval", "--annotators", columns)["label"]
    assert (found["units"], found["annotators"]) == (1418, 11)
    assert [round(found["alpha_interval"], 5), round(found["alpha_ordinal"], 5), round(found["pearson"], 4)] == [
        0.70266,
        0.70045,
        0.7134,
    ]
    assert "--annotators" in hakam("agree", path, status=2).stderr


@pytest.mark.parametrize(
    "language, expected", [("da", (162, 2394, 110, 0.96115, 0.90434)), ("en", (264, 5528, 165, 0.93831, 0.88441))]
)
def test_copenhagen_treebanks(data, figures, language, expected):
    for command in ("agree", "evaluate"):
        found = figures(command, *sorted((data / "agreement/syn-cdt").glob(f"{language}-*")))["dependencies"]
        assert tuple(round(found[name], 5) for name in ("items", "units", "disputed", "uas", "las")) == expected


def test_the_coreference_scorers_cases(data, figures):
    folder, names, checked = data / "coref/reference-scorer", {"muc": "muc", "bcub": "b_cubed", "ceafe": "ceaf_e"}, 0
    for case in csv.DictReader((folder / "expected.tsv").read_text().splitlines(), delimiter="\t"):
        if name := names.get(case["metric"]):
            found = figures("evaluate", folder / case["key"], folder / case["response"])["coreference"]
            expected = [float(case[each]) for each in ("f1", "precision", "recall")]
            assert [found[name + end] for end in ("", "_precision", "_recall")] == pytest.approx(expected, abs=1e-4), (
                case
            )
            checked += 1
    assert checked == 54


def test_one_label_studio_file_holds_all_annotators(data, figures):
    [path] = [each for each in (data / "tool-exports").rglob("*.json") if '"completed_by"' in each.read_text()]
    spans = next(each for each in figures("agree", path).values() if "span_f1" in each)
    assert spans["annotators"] == 3 and 0 < spans["span_f1"] < spans["span_f1_overlap"] < 1


@pytest.mark.parametrize(
    "name, content",
    [
        ("t.csv", table("item annotator label", LONG)),
        (
            "t.csv",
            "Round 1, May\n\n" + table("Task_ID WORKER Answer", [*LONG, ("", "", "")], ";").replace("no\n", " No\n", 2),
        ),
        ("t.tsv", table("question rater rating", LONG, "\t")),
        ("t.tsv", table("item annotator label", [(n, name, label.upper()) for n, name, label in LONG], "\t")),
        (
            "t.csv",
            table("id text annotator label", [(100 + k, f"Gap {n}", *rest) for k, (n, *rest) in enumerate(LONG)]),
        ),
        ("t.csv", table("item a b", [*WIDE, (6, "yes", "NA")]).encode("utf-16")),
        ("t.csv", table("a b", [(int(a == "yes"), float(b == "yes")) for _n, a, b in WIDE])),
        ("t.csv", table("id text Ali Vali", [(n, f"Gap {n}", a, b) for n, a, b in WIDE])),
        ("t.csv", table("item annotator label", LONG).replace(",a,yes", ",A,ｙｅｓ.", 1)),
        ("t.csv", table("doc_id sent_id annotator label", [(n // 2, n % 2, *rest) for n, *rest in LONG])),
        ("t.csv", table("task id worker label", [("round1", *row) for row in LONG])),
        ("t.csv", table("HITId AssignmentId WorkerId Answer.label", [(n, f"{n}{by}", by, x) for n, by, x in LONG])),
        ("t.tsv", table("INPUT:text OUTPUT:result ASSIGNMENT:worker_id", [(n, x, by) for n, by, x in LONG], "\t")),
        (
            "t.csv",
            table("image_id ann1 ann2 final_label", [*((*row, row[1]) for row in WIDE), (6, "no", "<NA>", "no")]),
        ),
        ("t.jsonl", jsonl(*({"item": n, "annotator": by, "label": label} for n, by, label in LONG))),
        ("t.xlsx", None),
    ],
)
def test_tables_as_people_save_them(figures, write, name, content):
    path = write(name, content or "")
    if not content:
        book = Workbook()
        for row in [["Ratings"], [], ["Item", "Ali", "Vali"], *WIDE]:
            book.active.append(row)
        book.save(path)
    found = figures("agree", path)["label"]
    assert (found["units"], found["annotators"], found["cohen_kappa"]) == (6, 2, pytest.approx(cohen_kappa_score(A, B)))


@pytest.mark.parametrize("columns", ["item label", "id text label"])
def test_a_table_for_each_annotator_in_any_order(figures, write, columns):
    rows = [[(n, *[f"Gap {n}"] * ("text" in columns), label) for n, label in enumerate(own)] for own in (A, B)]
    files = write("a.csv", table(columns, rows[0])), write("b.csv", table(columns, rows[1][::-1]))
    assert figures("agree", *files)["label"]["cohen_kappa"] == pytest.approx(cohen_kappa_score(A, B))
    assert figures("evaluate", *files)["label"]["accuracy"] == pytest.approx(4 / 6)


@pytest.mark.parametrize(
    "content, flags, message",
    [
        (
            table("item annotator label", [*LONG, (2, "a", "no")]),
            [],
            "line 14: a has already rated the item “2”, on line 4",
        ),
        (table("item a b", [(1, 2, 3), (2, 4, "four")]), ["--level", "interval"], "line 3: “four” is not a number"),
        (table("id rater answer rating", [(*row, 1) for row in LONG]), [], "--column label=NAME"),
        (table("item uid rating", LONG), [], "--column annotator=NAME"),
        (table("id a b label", [(*row, row[1]) for row in WIDE]), [], "--annotators"),
        (table("item a b", WIDE), ["--level", "ordinal"], "--order"),
        (table("item a b", WIDE), ["--order", "no,maybe"], "line 2: “yes” is not in the order"),
        (table("item a b", WIDE), ["--annotators", "a,c"], "no single column “c”"),
        (table("yes no", [row[1:] for row in WIDE]), [], "line 1: This row looks like ratings"),
        (table("item annotator label", [*LONG, (7, "", "no")]), [], "line 14: The column “annotator” is empty"),
        (table("item annotator label", [(1, "a", "no", "more")]), [], "line 2: This row has 4 cells"),
    ],
)
def test_bad_tables_are_refused_by_line(hakam, write, content, flags, message):
    assert message in hakam("agree", write("t.csv", content), *flags, status=2).stderr


def test_files_that_do_not_line_up_are_refused_at_the_first_difference(hakam, write):
    first = write("a.conll", "Ali B-PER\nkeldi O\n\nU O\nketdimi O\n\nHa O\n\n")
    second = write("b.conll", "Ali B-PER\nkeldi O\n\nU O\nketdi O\nmi O\n\nYo‘q O\n\n")
    said = hakam("agree", first, second, status=2).stderr
    assert all(part in said for part in ("b.conll, line 4", "Word 2", "“ketdi”", "“ketdimi”"))
    assert (
        "short.conll ends before" in hakam("evaluate", first, write("short.conll", "Ali O\nkeldi O\n"), status=2).stderr
    )


def test_treebank_layers_and_each_feature(data, figures, write):
    [gold] = (data / "conllu/uzbek-tuecl").glob("*.conllu")
    sentences = conllu.parse(gold.read_text())
    words = [word for sentence in sentences for word in sentence if isinstance(word["id"], int)]
    right = [(word["upos"], (word["feats"] or {}).get("Case", "")) for word in words]
    for word in words[::7]:
        word["upos"], word["feats"] = "NOUN", {"Case": "Dat"}
    for word in words[1::50]:
        word["upos"] = None
    given = [(word["upos"], (word["feats"] or {}).get("Case", "")) for word in words]
    predicted = write("p.conllu", "".join(sentence.serialize() for sentence in sentences))
    tags = [(a, b) for (a, _), (b, _) in zip(right, given, strict=True)]
    found = figures("agree", gold, predicted)
    assert found["upos"]["cohen_kappa"] == pytest.approx(
        cohen_kappa_score(*zip(*[each for each in tags if each[1]], strict=True))
    )
    assert figures("evaluate", gold, predicted)["upos"]["accuracy"] == pytest.approx(
        sum(a == b for a, b in tags) / len(tags)
    )
    assert found["lemma"]["observed_agreement"] == found["dependencies"]["las"] == 1


def test_each_feature_is_measured_alone_and_their_order_does_not_count(figures, write):
    def file(name, *cells):
        return write(name, "".join(f"1\tso‘z\t_\tX\t_\t{cell}\t0\troot\t_\t_\n\n" for cell in cells))

    first = file("a.conllu", "Case=Nom|Number=Sing", "Case=Dat|Number=Plur", "_", "Case=Acc")
    found = figures("agree", first, file("b.conllu", "Number=Sing|Case=Nom", "Case=Loc|Number=Plur", "_", "_"))["feats"]
    by_feature = {name: each["observed_agreement"]["value"] for name, each in found["by_label"].items()}
    assert (found["observed_agreement"], by_feature) == (0.5, pytest.approx({"Case": 1 / 3, "Number": 1}))


def test_span_precision_and_recall_equal_scikit_learn(figures, write):
    gold, predicted = ["B-PER", "O", "B-LOC", "B-LOC", "O"], ["B-PER", "B-PER", "B-LOC", "B-PER", "B-LOC"]
    files = [
        write(name, "".join(f"so‘z {tag}\n" for tag in tags))
        for name, tags in (("g.conll", gold), ("p.conll", predicted))
    ]
    found, labels = figures("evaluate", *files)["entities"], ["B-LOC", "B-PER"]
    expected = precision_recall_fscore_support(gold, predicted, labels=labels, average="micro")[:3]
    assert (found["span_precision"], found["span_recall"], found["span_f1"]) == pytest.approx(expected)
    by_label = precision_recall_fscore_support(gold, predicted, labels=labels)[2]
    assert [each["span_f1"]["value"] for each in found["by_label"].values()] == pytest.approx(by_label)


def test_columns_can_be_named(figures, write):
    path = write("t.csv", table("id uid answer rating", [(n, by, "same", label) for n, by, label in LONG]))
    found = figures("agree", path, "--column", "annotator=uid", "--column", "label=rating")["label"]
    assert found["cohen_kappa"] == pytest.approx(cohen_kappa_score(A, B))


def test_lists_as_pandas_writes_them_are_sets(figures, write):
    rows = [(1, "['x', 'y']", "['y', 'x']"), (2, "['z']", "['z']")]
    assert figures("agree", write("t.csv", table("id a b", rows, ";")))["label"]["alpha_masi"] == 1


@pytest.mark.parametrize("item", ["id", "text"])
def test_a_prediction_beside_the_label_is_what_is_scored(figures, write, item):
    files = (
        write("g.csv", table(f"{item} label", enumerate(A))),
        write("p.csv", table(f"{item} label prediction", WIDE)),
    )
    assert figures("evaluate", *files)["label"]["accuracy"] == pytest.approx(4 / 6)


def test_tagged_words_in_a_tsv_file_are_no_table_and_intervals_stay_in_range(figures, write):
    files = [write(f"{tag}.tsv", f"Judge\tO\nSmith\t{tag}\n\nParis\t{tag}\nis\tO\n\n") for tag in ("B-PER", "B-LOC")]
    found = figures("agree", *files)["entities"]["measures"]["observed_agreement"]
    assert 0 <= found["low"] < found["value"] == 0.5 < found["high"] <= 1


def test_a_row_of_spans_without_a_prediction_is_refused(hakam, write):
    rows = [{"id": n, "text": "Ali keldi", "entities": [span(0, 3, "PER")]} for n in (1, 2)]
    files = write("g.jsonl", jsonl(*rows)), write("p.jsonl", jsonl(rows[0]))
    assert "g.jsonl, line 2: The item “2” has no prediction" in hakam("evaluate", *files, status=2).stderr


def test_an_item_without_a_prediction_is_refused(hakam, write):
    files = write("g.csv", table("item label", enumerate(A))), write("p.csv", table("item label", enumerate(B[:5])))
    assert "g.csv, line 7: The item “5” has no prediction" in hakam("evaluate", *files, status=2).stderr


@pytest.mark.parametrize("method", ["majority", "dawid_skene"])
def test_consensus(hakam, write, method):
    rows = [*LONG, *((n, "c", label) for n, label in enumerate(A)), ("=1+1", "a", "yes")]
    output = write("out.csv", "")
    done = hakam(
        "consensus", write("t.csv", table("item annotator label", rows)), "--method", method, "--output", output
    )
    found = list(csv.DictReader(output.read_text().splitlines()))
    assert [(row["item"], row["label"]) for row in found] == [*zip("012345", A, strict=True), ("'=1+1", "yes")]
    accuracy = {name: float(value) for name, value in map(str.split, done.stdout.splitlines()[1:])}
    assert accuracy == pytest.approx({"a": 1, "b": 4 / 6, "c": 1}, abs=0.02)


def test_consensus_on_tags_leaves_a_tie_open(hakam, write):
    files = [
        write(f"{tag}.conllu", f"1\tU\t_\tPRON\t_\t_\t_\t_\t_\t_\n2\tyoz\t_\t{tag}\t_\t_\t_\t_\t_\t_\n\n")
        for tag in ("NOUN", "VERB")
    ]
    output = write("out.csv", "")
    assert "two tie: 1" in hakam("consensus", *files, "--output", output).stderr
    assert output.read_text().splitlines() == ["item,label,confidence", "1:1,PRON,1.0", "1:2,,0.5"]


def test_agree_prints_a_table_and_starts_no_django(write):
    script = "import sys; from hakam.cli import main; main(sys.argv[1:], standalone_mode=False)"
    script += "; assert 'django' not in sys.modules"
    printed = subprocess.check_output(
        [sys.executable, "-c", script, "agree", write("t.csv", table("item a b", WIDE))], text=True
    )
    assert next(line for line in printed.splitlines() if "cohen_kappa" in line).split()[1] == "0.333"
