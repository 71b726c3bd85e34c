"""`hakam bws tuples` and `hakam bws score`."""

import csv
import subprocess
import sys
from collections import Counter

import pytest
from openpyxl import Workbook

from tests.support.files import jsonl

HEADER = "Item1,Item2,Item3,Item4,BestItem,WorstItem\n"
CLEAN = HEADER + "ant,bee,cat,dog,ant,dog\ncat,eel,ant,bee,eel,bee\n"
SCORES = {"eel": 1, "ant": 0.5, "cat": 0, "bee": -0.5, "dog": -1}
NAMED = "tuple,A,B,C,D\nt1,ant,bee,cat,dog\nt2,cat,eel,ant,bee\n"


def rows(path, separator="\t"):
    with open(path, encoding="utf-8", newline="") as file:  # noqa: PTH123
        return list(csv.DictReader(file, delimiter=separator))


def scores(path="bws_scores.tsv"):
    return {row["item_id"]: float(row["score"]) for row in rows(path) if row["score"]}


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_ruddit(data, hakam):
    result = hakam("bws", "score", data / "bws/ruddit/Ruddit_individual_annotations.csv")
    published = {
        row["comment_id"]: float(row["offensiveness_score"]) for row in rows(data / "bws/ruddit/Ruddit.csv", ",")
    }
    found = scores()
    assert len(published) == 6000
    assert {name: found[name] for name in published} == pytest.approx(published, abs=0.000501)
    assert result.stdout.startswith("split-half reliability 0.876 (")
    assert "counted as they stand: 3455." in result.stderr


@pytest.mark.parametrize(("method", "penalty"), [("counting", None), ("bradley_terry", 0.12), ("plackett_luce", 0.01)])
def test_potatos_scores(data, hakam, method, penalty):
    study = data / "bws/potato-study"
    files = [study / "export/annotations.jsonl", "--tuples", study / "tuples.csv", "--items", study / "data.jsonl"]
    hakam("bws", "score", *files, "--method", method, *(["--penalty", penalty] if penalty else []))
    for dimension in ("valence", "arousal"):
        ours, theirs = f"bws_scores.{dimension}.tsv", study / f"scores/{dimension}/bws_scores.{method}.tsv"
        assert scores(ours) == pytest.approx(scores(theirs), abs=1e-4)
        assert list(rows(ours)[0]) == [*rows(theirs)[0], "se", "low", "high"]
        if not penalty:
            assert [dict(list(row.items())[:7]) for row in rows(ours)] == rows(theirs)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", CLEAN),
        ("a.csv", "My study\n\n" + CLEAN.replace(",", "; ").lower() + ";;;;;\n"),
        ("a.csv", CLEAN.replace("dog\n", "dog\n" + HEADER)),
        ("a.tsv", CLEAN.replace(",", "\t")),
        ("a.txt", CLEAN.replace(",", "\t")),
        ("a", CLEAN),
        ("a.csv", HEADER + "ant,bee,cat,dog,Ant,dog\ncat,eel,ant,bee,eel,BEE\n"),
        ("a.csv", HEADER + "ant,bee,cat,dog,1,4\ncat,eel,ant,bee,2.0,4\nant,bee,cat,dog,,\n"),
        ("a.csv", HEADER + "ant,bee,cat,dog,A,d\ncat,eel,ant,bee,B,D\n"),
        (
            "a.csv",
            "worst,best,Item 2,Item 1,item_3,item_4,worker\ndog,ant,bee,ant,cat,dog,x\nbee,eel,eel,cat,ant,bee,y\n",
        ),
        ("a.csv", "instance_id,user_id,size.best,size.worst\nt1,x,A,D\nt2,x,B,D\nt2,y,B,\n"),
        (
            "a.jsonl",
            jsonl(
                {"items": ["ant", "bee", "cat", "dog"], "size": {"best": "ant", "worst": "dog"}},
                {"items": ["cat", "eel", "ant", "bee"], "answer": {"size": {"best": "eel", "worst": "bee"}}},
            ),
        ),
    ],
)
def test_ways_to_save_the_same_judgments(hakam, write, name, text):
    hakam("bws", "score", write(name, text), "--tuples", write("tuples.csv", NAMED))
    assert list(scores().items()) == list(SCORES.items())


def test_a_workbook(hakam):
    book = Workbook()
    for line in ["Animals", *CLEAN.split()]:
        book.active.append(line.split(","))
    book.save("a.xlsx")
    hakam("bws", "score", "a.xlsx")
    assert scores() == SCORES


def test_numbers_as_items_or_as_positions(hakam, write):
    hakam("bws", "score", write("a.csv", HEADER + "7,2,9,1,9,2\n"))
    assert scores() == {"9": 1, "1": 0, "7": 0, "2": -1}
    hakam("bws", "score", write("a.csv", HEADER + "7,2,9,1,3,1\n"))
    assert scores() == {"9": 1, "1": 0, "2": 0, "7": -1}
    both = write("a.csv", HEADER + "4,3,2,1,1,2\n")
    assert "line 2: “1” could be an item or a position" in hakam("bws", "score", both, status=2).stderr
    for choices, first in (("items", "1"), ("positions", "4")):
        hakam("bws", "score", both, "--choices", choices)
        assert scores()[first] == 1


def test_pairs_need_only_the_winner(hakam, write):
    hakam("bws", "score", write("a.csv", "Item1,Item2,BestItem\nant,bee,bee\nant,cat,ant\n"))
    assert scores() == {"bee": 1, "ant": 0, "cat": -1}


@pytest.mark.parametrize(("method", "fate"), [("counting", "counted as they stand"), ("plackett_luce", "left out")])
def test_parts_unjudged_items_and_irregular_rows(hakam, write, method, fate):
    judgments = write("a.csv", CLEAN + "fox,gnu,,,gnu,fox\nant,ant,bee,cat,ant,cat\nant,eel,bee,cat,cat,cat\n")
    items = write("items.csv", "id,text\nhen,=1+1\ngnu,A gnu\n")
    said = hakam("bws", "score", judgments, "--items", items, "--method", method).stderr
    assert all(each in said for each in (f"{fate}: 2.", "no score: 1.", "2 parts", "items.csv lacks, such as “ant”: 6"))
    *_others, winner, _loser, unjudged = rows("bws_scores.tsv")
    assert (winner["text"], winner["rank"], winner["part"]) == ("A gnu", "1", "2")
    assert list(unjudged.values()) == ["hen", "'=1+1", "", "0", "0", "0", "", "", "", "", ""]


def test_each_dimension_has_a_file_beside_the_output(hakam, write, tmp_path):
    sides = {"best": "a", "worst": "b"}
    file = write("a.jsonl", jsonl({"items": ["a", "b"], "../up": sides, "/UP": {"best": "b", "worst": "a"}}))
    hakam("bws", "score", file, "--output", "out.tsv")
    assert {path.name: scores(path)["a"] for path in tmp_path.glob("out*")} == {"out.1-_up.tsv": 1, "out.2-_UP.tsv": -1}
    hakam("bws", "score", file, "--layer", "/UP")
    assert scores()["a"] == -1
    assert "are: ../up, /UP" in hakam("bws", "score", file, "--layer", "down", status=2).stderr
    long = write("b.csv", "Item1,Item2,BestItem,WorstItem,Dimension\na,b,a,b,x\na,b,b,a,y\n")
    hakam("bws", "score", long)
    assert (scores("bws_scores.x.tsv")["a"], scores("bws_scores.y.tsv")["a"]) == (1, -1)


@pytest.mark.parametrize(
    ("name", "text", "more", "message"),
    [
        ("a.csv", CLEAN + "ant,bee,cat,dog,eel,dog\n", [], "a.csv, line 4: “eel” is not in its tuple"),
        ("a.csv", CLEAN + "ant,bee,cat,dog,1,dog\n", [], "a.csv, line 4: “1” is not in its tuple"),
        ("a.csv", HEADER + "a1,b1,c1,d1,1,2\na1,b1,c1,d1,0,2\n", [], "line 3: “0” is not in its tuple. The choices"),
        ("a.csv", HEADER + "a1,b1,c1,d1,1,5\n", [], "line 2: “5” is not in its tuple"),
        ("a.csv", HEADER + "ant,,cat,dog,ant,dog\n", [], "line 2: Item 2 of this tuple is missing"),
        ("a.csv", CLEAN + "a,b,c,d,a,b,c\n", [], "line 4: This row has 7 cells"),
        ("a.csv", CLEAN.replace("Item3", "Item7"), [], "line 1: The items' columns must run"),
        ("a.csv", CLEAN.partition("\n")[2], [], "Judgments need the columns"),
        ("a.csv", HEADER, [], "a.csv: The file has no judgments"),
        ("a.csv", "", [], "a.csv: The file is empty"),
        ("a.jsonl", '{"items": ["a", "b"], "x": {"best": "a", "worst": "b"}}\n{', [], "line 2: Each line must"),
        ("a.jsonl", '{"instance_id": "t1", "labels": {"x": {"best": "A", "worst": "B"}}}', [], "--tuples"),
        ("a.csv", "instance_id,x.best,x.worst\nt3,A,B\n", ["--tuples", "t.csv"], "line 2: The file of tuples has none"),
        ("a.csv", CLEAN, ["--penalty", "1"], "Only the models"),
        ("a.csv", CLEAN, ["--method", "plackett_luce", "--penalty", "nan"], "from 0.0001"),
        ("a.csv", CLEAN, ["--output", "a.csv"], "would replace"),
        ("a.csv", CLEAN, ["--output", "absent/a.tsv"], "No such file"),
    ],
)
def test_bad_judgments_write_nothing(hakam, write, tmp_path, name, text, more, message):
    write("t.csv", NAMED)
    assert message in hakam("bws", "score", write(name, text), *more, status=2).stderr
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {name: text, "t.csv": NAMED}


def design(path="tuples.csv"):
    return [tuple(row.values()) for row in rows(path, ",")]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("items.txt", "".join(f"w{n}\n\n" for n in range(30)) + "w0\n"),
        ("items.csv", "My items\n\nID;Text\n" + "".join(f"w{n};Yes, indeed\n" for n in range(30)) + "Total;\n"),
        ("items.tsv", "term\n" + "".join(f"w{n}\n" for n in range(30))),
        ("items.jsonl", jsonl(*({"id": f"w{n}", "text": "Some text"} for n in range(30)))),
    ],
    ids=lambda each: each[:11],
)
def test_tuples(hakam, write, name, text):
    hakam("bws", "tuples", write(name, text), "--output", "tuples.csv")
    assert list(rows("tuples.csv", ",")[0]) == ["Item1", "Item2", "Item3", "Item4"]
    assert Counter(item for row in design() for item in row) == {f"w{n}": 8 for n in range(30)}
    plain = write("plain.txt", "".join(f"w{n}\n" for n in range(30)))
    for seed in (42, 43):
        hakam("bws", "tuples", plain, "--size", 4, "--appearances", 8, "--seed", seed, "--output", "again.csv")
        assert (design("again.csv") == design()) == (seed == 42)


def test_extending_leaves_earlier_tuples_as_they_were(hakam, write):
    items = ["=1+1", 'a "b", c', *(f"w{n}" for n in range(40))]
    hakam("bws", "tuples", write("a.txt", "\n".join(items)), "--size", 3, "--count", 84, "--output", "tuples.csv")
    hakam("bws", "tuples", write("a.txt", "\n".join(["new", *items])), "--extend", "tuples.csv", "--output", "more.csv")
    assert design("more.csv")[:84] == design()
    assert ["new" in row for row in design("more.csv")[84:]] == [True] * 6
    assert any("'=1+1" in row for row in design())
    refused = hakam(
        "bws", "tuples", write("a.txt", "\n".join(items[1:])), "--extend", "tuples.csv", "--output", "b.csv", status=2
    )
    assert "“=1+1”, which is not among the items" in refused.stderr


def test_groups(hakam, write):
    text = "id,text,source\n" + "".join(f"{source}{n},Text,{source}\n" for n in range(5) for source in "xy")
    hakam("bws", "tuples", write("a.csv", text), "--group-column", "source", "--output", "tuples.csv")
    assert Counter("".join(cell[0] for cell in row) for row in design()) == {"xxxxx": 10, "yyyyy": 10}


@pytest.mark.parametrize(
    ("text", "more", "message"),
    [
        ("text\na\nb\nc\n", [], "a.csv: A tuple needs 4 different items, and there are only 3."),
        ("text\na\nb\nc\n", ["--size", 9], "from 2 to 8"),
        ("text\na\nb\nc\nd\n", ["--size", 2, "--appearances", 1], "2 tuples of 2 cannot link all 4 items"),
        ("text,g\na,x\nb,x\nc,y\n", ["--size", 2, "--group-column", "g"], "In the group “y”"),
        ("id,text\n1,a\n1,b\n", [], "a.csv, line 3: “1” already stands for another item"),
        ("id,text\n1,a\n,b\n", [], "line 3: The column “id” is empty"),
        ("x,y\n1,a\n", [], "--text-column"),
        ("text\n", [], "no items"),
        ("text\na\n", ["--count", 3, "--appearances", 3], "either"),
    ],
)
def test_impossible_tuples(hakam, write, tmp_path, text, more, message):
    assert message in hakam("bws", "tuples", write("a.csv", text), *more, "--output", "tuples.csv", status=2).stderr
    assert not (tmp_path / "tuples.csv").exists()


def test_help_loads_no_numpy_and_scoring_no_django(write):
    script = """
import sys
from hakam.cli import main
main(["bws", "score", "--help"], standalone_mode=False)
assert "numpy" not in sys.modules
main(["bws", "score", sys.argv[1], "--method", "plackett_luce"], standalone_mode=False)
assert "django" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script, write("a.csv", CLEAN)], check=True, capture_output=True)
    assert list(scores()) == list(SCORES)
