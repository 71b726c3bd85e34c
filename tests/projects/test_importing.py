import pytest

from hakam_projects.exchange import importing
from hakam_projects.projects.models import Origin, Sentence
from tests.projects.conftest import run_jobs
from tests.support.files import RICH_SENTENCE, span

LABELLED = "text,Sentiment\nZo‘r,Positive\nZo‘r,NEGATIVE\nBo‘ladi. Lekin qimmat.,mixed\nNima?,\n"


@pytest.mark.parametrize(
    "flags, counts", [((), (4, 0, 0, 0)), (("--gold",), (4, 0, 3, 0)), (("--annotator", "ali"), (4, 3, 0, 0))]
)
def test_the_same_file_twice_gives_no_second_copy(study, flags, counts):
    made = study("sentiment")
    assert "New labels for sentiment: mixed." in made.load(LABELLED, *flags, name="a.csv")
    again = made.load(LABELLED, *flags, name="a.csv")
    assert "already in the project, so there is no second copy" in again and ("Unchanged: 3" in again) == bool(flags)
    assert made.status() == counts


def test_repeats_are_matched_by_id_and_then_by_occurrence(study):
    made = study("sentiment", [{"id": "a", "text": "Ha"}, {"id": "b", "text": "Ha"}, {"id": "c", "text": "Ha"}])
    made.load([{"text": "Ha", "sentiment": "neutral"}, {"id": "a", "text": "Ha", "sentiment": "positive"}], "--gold")
    assert [(each["id"], each["sentiment"]) for each in made.export("jsonl")] == [("a", "positive"), ("b", "neutral")]


def test_columns_are_matched_to_raw_text_whatever_its_spacing(study):
    made = study("ner")
    made.load("Xiva, Buxoro.\r\nKeldi.\r\n", name="a.txt")
    made.load("Xiva O\n, O\nBuxoro B-LOC\n. O\n", "--gold", name="a.conll")
    [record] = made.export("jsonl")
    assert (record["text"], record["entities"], made.status("items")) == ("Xiva, Buxoro.", [span(6, 12, "LOC")], (2,))


def test_a_new_document_keeps_a_sentence_that_occurs_elsewhere_and_a_grown_one_adds_the_rest(study):
    made = study("ner")
    made.load("Ha. Bir.", name="a.txt")
    made.load("Ha. Ikki.", name="b.txt")
    assert "New: 1. Already in the project: 2." in made.load("Ha. Bir. Uch.", name="a.txt")
    assert list(Sentence.objects.order_by("position").values_list("text", flat=True)) == [
        "Ha.",
        "Bir.",
        "Ha.",
        "Ikki.",
        "Uch.",
    ]


def test_a_row_is_not_matched_to_part_of_another(study):
    made = study("sentiment", ["Bo‘ladi. Lekin qimmat."])
    made.load([{"text": "Bo‘ladi.", "sentiment": "positive"}], "--gold")
    assert made.status("items", "gold") == (2, 1)


@pytest.mark.parametrize(
    "template, flags, items", [("sentiment", (), 2), ("sentiment", ("--whole-files",), 1), ("pos", (), 3)]
)
def test_what_an_item_of_a_text_file_is(study, template, flags, items):
    made = study(template)
    made.load("Bir. Ikki.\n\nUch\n", *flags, name="a.txt")
    assert made.status("items") == (items,)


def test_a_fault_late_in_the_last_file_imports_nothing(study, write, monkeypatch):
    monkeypatch.setattr(importing, "BATCH", 2)
    made = study("pos")
    good = RICH_SENTENCE.replace("PART", "NEW")
    output = made.load(
        write("good.conllu", good), write("bad.conllu", good * 5 + "1\tHa\n"), "--annotator", "ali", status=2
    )
    assert "bad.conllu, line 61: Expected 10 columns" in output
    assert not Sentence.objects.exists() and not Origin.objects.exists()
    assert len(made.layer("upos")["labels"]) == 17 and made.project.members.count() == 1


@pytest.mark.parametrize("batch", [2000, 30])
def test_a_column_that_starts_far_down_is_never_passed_over_for_a_worse_one(study, monkeypatch, batch):
    monkeypatch.setattr(importing, "BATCH", batch)
    made = study("sentiment")
    rows = [
        {"text": f"Gap {n}.", "category": "news"} | ({"sentiment": "neutral"} if n >= 60 else {}) for n in range(100)
    ]
    if batch < 60:
        assert "fits both “category” and “sentiment”" in made.load(rows, "--gold", status=2)
    made.load(rows, "--gold", *["--column", "sentiment=sentiment"] * (batch < 60))
    assert [each["sentiment"] for each in made.export("jsonl")] == ["neutral"] * 40


def test_batches_do_not_change_the_result(study, data, monkeypatch):
    monkeypatch.setattr(importing, "BATCH", 70)
    path, made = data / "bio/wnut17/emerging.dev.conll", study("ner")
    for name in "ab":
        made.load(path, "--annotator", name)
    assert made.status() == (1009, 2018, 1009, 0)
    assert made.export("conll") == path.read_text("utf-8")


@pytest.mark.parametrize(
    "template, name, text, cause",
    [
        ("pos", "a.txt", "Keldimi u", "Nothing in this file fits the layer upos"),
        (
            "pos",
            "a.conll",
            "Keldi VERB\nmi PART\nu PRON\n",
            "a.conll, line 1: The project has this text split into other words",
        ),
        (
            "sentiment",
            "a.jsonl",
            '{"text": "Ha"}\n{"text": "Yo", "sentiment": ["a", "b"]}',
            "a.jsonl, line 2: sentiment: This item has several labels",
        ),
    ],
)
def test_annotations_that_do_not_fit_are_refused(study, template, name, text, cause):
    made = study(template, ["Keldimi u"])
    assert cause in made.load(text, "--gold", name=name, status=2)
    assert made.status() == (1, 0, 0, 0)


def test_a_layer_is_read_from_a_usual_or_a_chosen_column(study):
    made = study("sentiment")
    made.load("text,label,mood\nBir,positive,negative\n", "--gold", name="a.csv")
    made.load("text,label,mood\nIkki,positive,negative\n", "--gold", "--column", "sentiment=Mood", name="a.csv")
    assert [each["sentiment"] for each in made.export("jsonl")] == ["positive", "negative"]


def test_spans_that_the_layer_would_refuse_import_whole_and_are_listed(study):
    made = study("ner")
    assert "A span may cover part of a word" in made.load(
        [{"text": "Toshkentda", "entities": [span(0, 8, "LOC")]}], "--gold"
    )
    assert made.export("jsonl")[0]["entities"] == [span(0, 8, "LOC")]


def test_new_gold_replaces_the_old_and_says_so(study):
    made = study("sentiment")
    made.load([{"text": "Bir", "sentiment": "positive"}], "--gold")
    assert "of which 1 replace" in made.load([{"text": "Bir", "sentiment": "negative"}], "--gold")
    assert made.export("jsonl")[0]["sentiment"] == "negative"
    made.person("a").next(status=204)


def upload(made, name, text, **options):
    body = {"file": made.write(name, text).open("rb"), **options}
    response = made.lead.post(f"/api/v1/projects/{made.slug}/imports/", body, format="multipart")
    assert response.status_code == 202, response.content
    run_jobs()
    return made.lead.call("get", f"imports/{response.json()['id']}/")


def test_a_preview_stores_nothing_until_it_is_started(study):
    made = study("sentiment")
    preview = upload(made, "a.csv", LABELLED, mode="gold", preview=True, licence="CC0")
    assert (preview["state"], preview["report"]["new_labels"]) == ("previewed", {"sentiment": ["mixed"]})
    assert made.status("items") == (0,) and len(made.layer("sentiment")["labels"]) == 3
    made.lead.call("post", f"imports/{preview['id']}/", {}, 202)
    made.lead.call("post", f"imports/{preview['id']}/", {}, 409)
    run_jobs()
    assert made.lead.call("get", "status/")["gold"] == 3
    assert Origin.objects.values_list("file", "licence").get() == ("a.csv", "CC0")


def test_a_refused_upload_offers_the_choice_and_can_be_read_again(study):
    made = study("sentiment")
    refused = upload(made, "<i>a.csv", "n,izoh\n1,Ha\n")
    assert (refused["state"], refused["report"]["choices"]) == ("failed", ["n", "izoh"])
    page = made.lead.page(f"import/{refused['id']}/")
    assert "<i>a.csv, line 1" in refused["error"] and "&lt;i&gt;a.csv" in page and 'value="izoh"' in page
    made.lead.page(f"import/{refused['id']}/", {"mode": "text", "text_column": "izoh"})
    run_jobs()
    made.lead.page(f"import/{refused['id']}/", {"confirm": ""})
    run_jobs()
    assert made.status("items") == (1,)


def test_files_of_one_import_and_rows_with_other_ids_stay_apart(study, write):
    made = study("sentiment")
    made.load(
        write("a.csv", "id,text,sentiment\n1,Ok,positive\n"),
        write("b.csv", "id,text,sentiment\n2,Ok,neutral\n"),
        "--gold",
    )
    made.load("id,text,sentiment\n3,Ok,negative\n4,Yangi,neutral\n5,Boshqa,neutral\n", "--gold", name="c.csv")
    assert [each["sentiment"] for each in made.export("jsonl")][:3] == ["positive", "neutral", "negative"]


def test_a_sentence_goes_to_the_document_that_it_names(study):
    made = study("ner")
    for name in "ab":
        made.load(f"{name.upper()}li keldi.\nJordan yutdi.", name=f"{name}.txt")
    made.load(
        [{"document": "b", "text": "Jordan yutdi.", "tokens": ["Jordan", "yutdi", "."], "entities": []}], "--gold"
    )
    assert made.export("jsonl")[0]["document"] == "b"


def test_new_rows_and_a_namesake_document_are_not_swallowed(study):
    made = study("ner")
    made.load("id,text\n1,Zo‘r. Tez keldi.\n2,Yomon. Rahmat.\n", name="a.csv")
    made.load("id,text\n3,Zo‘r. Rahmat.\n4,Yomon.\n", name="a.csv")
    for middle in ("Bayram.", "Saylov."):
        made.load(f"Salom!\n{middle}\nXayr.", name="1.txt")
    assert made.status("items") == (7 + 6,)


def test_two_copies_of_a_document_that_differ_in_a_word_share_the_rest(study):
    made = study("ner")
    for name in "ab":
        made.load(f"-DOCSTART- O\n\nBir O\n\nIkki O\n\n{name} O\n", "--annotator", name, name="a.conll")
    assert made.status() == (4, 6, 2, 0)


def test_tags_that_differ_in_case_stay_apart_and_a_respelling_is_listed(study):
    made = study("pos")
    assert "noun → NOUN" in made.load("a\tNp\nb\tNP\nc\tnoun\nd\t_\n", "--gold", name="a.conll")
    assert made.export("jsonl")[0]["upos"] == ["Np", "NP", "NOUN", None]


def test_sentences_with_different_labels_do_not_become_one_labelled_document(study):
    records = [
        {"document": "shop", "tokens": [word], "sentiment": label}
        for word, label in (("Zo‘r", "positive"), ("Yomon", "negative"))
    ]
    assert "line 2: “sentiment” labels whole documents" in study("sentiment").load(records, "--gold", status=2)


def test_one_document_of_many_sentences_is_matched(study):
    made, text = study("ner"), "".join(f"Gap{number} O\n\n" for number in range(5000))
    for name in "ab":
        made.load("-DOCSTART- O\n\n" + text, "--annotator", name, name="a.conll")
    assert made.status() == (5000, 10000, 5000, 0)


def test_a_corrected_file_corrects_explanations_and_ends_a_recall(study):
    made = study("sentiment")
    for why in ("It is rude.", "It complains."):
        made.load([{"text": "Yomon.", "sentiment": "negative", "explanation": why}], "--practice")
    assert [key.explanation for key in made.project.tasks.get().keys.all()] == ["It complains."]
    ali = made.person("ali")
    made.work(ali=[{"text": "Bir.", "sentiment": "positive"}], vali=[{"text": "Bir.", "sentiment": "negative"}])
    made.lead.refer(made.lead.dispute()["item"]["id"], "returned", "Look again.")
    assert ali.next()["comment"] == "Look again."
    made.work(ali=[{"text": "Bir.", "sentiment": "negative"}])
    ali.next(status=204)
