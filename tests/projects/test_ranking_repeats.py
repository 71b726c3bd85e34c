"""Files that bring a study what it already has, wholly or in part."""

import pytest

from tests.projects.best_worst import HEADER, ids, judge, things, tuples
from tests.projects.test_ranking_files import NAMED


def said(items, annotator="", **dimensions):
    """Each dimension's best and worst are given as two letters."""
    named = {"annotator": annotator} if annotator else {}
    return {"items": list(items), **named} | {
        name: {"best": best, "worst": worst} for name, (best, worst) in dimensions.items()
    }


def test_an_export_adds_nothing_where_someone_met_a_tuple_twice(study, tmp_path):
    made = study("bws", things(*range(4)), overlap=1)
    ali = made.person("ali")
    judge(ali, 1)
    made.add_layer("size", "bestworst", [])
    ali.submit(ali.next(), {"quality": {"best": "n01", "worst": "n02"}, "size": {"best": "n02", "worst": "n01"}})
    before = made.export("jsonl")
    assert "Already in the study: 2" in made.load(before)
    assert made.export("jsonl") == before
    made.load(before[1:])
    assert made.export("jsonl") == before
    before[1]["size"]["worst"] = "n00"
    assert "1 replace" in made.load(before)
    assert made.export("jsonl") == before


def test_an_export_of_one_dimension_adds_no_unnamed_judgments(study):
    made = study("bws", [said("abc", size="ab", age="bc")])
    made.load([said("abd", size="da", age="ab")])
    before = made.export("jsonl")
    made.load(made.export("jsonl", "--layers", "size"))
    assert made.export("jsonl") == before


def test_a_crowd_fills_every_copy_of_a_tuple(study):
    made = study("bws", things(*range(4)), overlap=1)
    rows = [f"{','.join(row)},1,2,worker {n}\n" for n, row in enumerate(tuples(made))]
    made.load(NAMED + "".join(rows[:3]), name="a.csv")
    made.load(NAMED + "".join(rows[3:7]), name="a.csv")
    assert len(judge(made.person("ali"))) == 1


@pytest.mark.parametrize(("row", "cause"), [("k1,Another thing", "already stands"), (",Another thing", "is empty")])
def test_a_slip_in_the_remembered_id_column_is_refused(study, row, cause):
    made, listed = study("bws"), "key,text\n" + "".join(f"k{n},Thing {n}\n" for n in range(6))
    made.load(listed, "--id-column", "key", name="a.csv")
    assert cause in made.load(f"{listed}{row}\n", name="a.csv", status=2)
    made.load("id,text\nk6,Thing 6\n", name="a.csv")
    assert sorted(made.project.units.values_list("name", flat=True)) == [f"k{n}" for n in range(7)]


def test_a_list_without_ids_doubles_no_item(study):
    made = study("bws", things(*range(5)))
    assert "6, of which 1 are new" in made.load([f"Number {n}." for n in range(6)])


@pytest.mark.parametrize("with_ids", [True, False])
def test_a_list_comes_again_after_a_typo_was_mended(study, with_ids):
    def listed(*texts):
        return [{"id": f"n{n}", "text": text} for n, text in enumerate(texts)] if with_ids else list(texts)

    made = study("bws", listed("One", "Two", "Three", "Fuor"))
    [sentence] = made.lead.call("get", "sentences/?q=fuor")["sentences"]
    made.lead.call("post", f"sentences/{sentence['id']}/mend/", {"action": "respell", "word": 1, "text": "Four"})
    assert "1 are new" in made.load(listed("One", "Two", "Three", "Fuor", "Five"))
    assert "1 are new" in made.load(listed("One", "Two", "Three", "Four", "Five", "Six"))
    assert made.project.sentences.filter(text="Four").count() == 1


def test_tuples_that_did_not_fit_are_asked_once_they_do(study):
    made = study("bws", things(*range(6)))
    own = [("n00", "n01", "n02"), ("n02", "n03", "n04"), ("n04", "n05", "n00"), ("n01", "n03", "n05")]
    listed = "Item1,Item2,Item3\n" + "".join(",".join(row) + "\n" for row in own)
    printed = made.load(listed, name="t.csv")
    made.set("tuple_size=3", "appearances=2")
    assert "Nobody is asked" not in made.load(listed, name="t.csv")
    assert sorted(sorted(ids(each)) for each in judge(made.person("ali"))) == sorted(map(sorted, own))
    assert "Nobody is asked about 4" in printed


def test_tuples_may_come_before_their_items_and_keep_their_judgments(study):
    made, listed = study("bws", overlap=1), "Item1,Item2,Item3,Item4\nn00,n01,n02,n03\nn02,n03,n04,n05\n"
    made.load(listed, name="t.csv")
    made.load(HEADER + "n00,n01,n02,n03,n03,n00\n", name="a.csv")
    made.load(things(*range(20)))
    made.load(listed, name="t.csv")
    assert tuples(made)[:2] == [("n00", "n01", "n02", "n03"), ("n02", "n03", "n04", "n05")]
    assert len(judge(made.person("ali"))) == len(tuples(made)) - 1 == len(made.export("jsonl")) - 1


def test_the_order_of_a_checks_text_does_not_tell_its_answer(study):
    made = study("bws", things(*range(8)))
    made.load(HEADER + "".join(f"z{n},y{n},x{n},w{n},1,4\n" for n in range(12)), "--checks", name="c.csv")
    made.set("check_rate=0.5")
    checks = [each["item"]["text"] for each in judge(made.person("ali")) if ids(each)[0][0] != "n"]
    assert len(checks) == 12
    assert len({text[0] for text in checks}) > 1


def test_a_practice_tuple_takes_a_corrected_explanation(study):
    made = study("bws", things(*range(6)))
    for why in ("Fuor.", "Four.", ""):
        made.load(f"{HEADER[:-1]},explanation\nn01,n02,n03,n04,n04,n01,{why}\n", "--practice", name="p.csv")
    made.set("training=yes")
    ali = made.person("ali")
    assert ali.submit(ali.next(), {"quality": {"best": "n03", "worst": "n01"}})["lesson"]["explanation"] == "Four."


def test_a_dimension_with_one_side_is_never_dropped_in_silence(study):
    made = study("bws", [said("ab", size="ab") | {"age": {"best": "b"}}])
    assert made.export("jsonl") == [said("ab", size="ab", age="ba")]
    table = "Item1,Item2,Item3,size.best,size.worst,age.best,age.wrost\na,b,c,a,b,c,a\n"
    assert "age.best" in made.load(table, name="a.csv")


def test_a_dimension_is_the_same_in_any_letter_case(study, hakam, write, tmp_path):
    table = HEADER[:-1] + ",Dimension\na,b,c,d,a,b,size\na,b,c,d,a,c,Size\n"
    printed = hakam("bws", "score", write("a.csv", table), "--output", tmp_path / "s.tsv").stderr
    assert "from 2 judgments" in printed
    made = study("bws")
    made.load(table, name="a.csv")
    assert made.export("jsonl") == [said("abcd", size="ab"), said("abcd", size="ac")]
