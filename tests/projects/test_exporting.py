import conllu
import pytest

from hakam_projects.exchange import exporting
from tests.projects.conftest import run_jobs
from tests.support.files import RICH_SENTENCE, span

TREEBANKS = ["uzbek-ut", "uzbek-tuecl", "finnish-tdt", "hebrew-iahltwiki", "vietnamese-vtb"]
NESTED = {"text": "Samarqand davlat universiteti", "entities": [span(0, 29, "ORG"), span(0, 9, "LOC")]}


@pytest.mark.parametrize("name", TREEBANKS)
def test_a_treebank_imported_as_gold_exports_byte_for_byte(study, data, monkeypatch, name):
    monkeypatch.setattr(exporting, "BATCH", 100)
    [path], made = (data / "conllu" / name).glob("*.conllu"), study("pos")
    made.load(path, "--gold")
    assert made.export("conllu").encode() == path.read_bytes()


def test_a_files_hidden_annotations_never_pass_for_gold(study):
    made = study("pos", overlap=1)
    made.load(RICH_SENTENCE + RICH_SENTENCE.replace("rich-1", "rich-2"), name="a.conllu")
    assert made.export("conllu") == "" and "Left out 2 sentences" in made.notes
    made.add_layer("mood", "label", ["calm"])
    made.person("a").submit(made.person("a").next(task="mood"), {"mood": "calm"})
    [sentence] = conllu.parse(made.export("conllu", "--layers", "mood"))
    assert {word["upos"] for word in sentence if type(word["id"]) is int} == {"_"}
    assert (sentence.metadata["mood"], sentence[0]["lemma"]) == ("calm", "u")
    assert "carried through from the imported files: text_en, lemma" in made.notes


def test_offsets_survive_a_windows_line_break(study):
    made = study("ner", ["Salom\r\nBuxoro"], overlap=1)
    made.person("a").answer({"entities": [span(7, 13, "LOC")]})
    [record] = made.export("jsonl")
    assert record["text"][record["entities"][0]["start"] : record["entities"][0]["end"]] == "Buxoro"


def test_a_row_comes_back_whole_or_as_its_finished_sentences(study):
    made = study("ner", [{"id": 7, "text": "Ha. Xiva qani?", "stars": 5}], overlap=1)
    person = made.person("a")
    person.answer({"entities": []})
    assert [(each["document"], each["text"]) for each in made.export("jsonl")] == [("7", "Ha.")]
    person.answer({"entities": [span(0, 4, "LOC")]})
    [record] = made.export("jsonl")
    assert record.items() >= {"id": "7", "text": "Ha. Xiva qani?", "stars": 5, "entities": [span(4, 8, "LOC")]}.items()


def test_a_layer_with_a_name_of_the_leads_own(study):
    made = study("ner")
    made.change_layer("entities", name="joy nomlari")
    text = "Xiva\tB-LOC\nBuxoro\tB-LOC\n\nHa\tO\n\n"
    made.load(text, "--gold", name="a.conll")
    assert made.export("conll") == text
    assert made.export("jsonl")[0]["joy nomlari"] == [span(0, 4, "LOC"), span(5, 11, "LOC")]


@pytest.mark.parametrize("extension", ["conllu", "jsonl", "csv", "tsv"])
def test_every_kind_comes_back_from_an_export(study, extension):
    record = {
        "text": '=Xiva, "go‘zal". Ha!',
        "tokens": ["=", "Xiva", ",", '"', "go‘zal", '"', ".", "Ha", "!"],
        "sentences": [7, 2],
        "upos": ["SYM", "PROPN", *["X"] * 7],
        "role": ["a", "b", *["c"] * 7],
        "names": [span(1, 5, "LOC")],
        "aspects": [span(8, 14, "view"), span(17, 19, "yes")],
        "topics": ["city", "travel"],
    }
    first, second = study("pos"), study("pos")
    for made in (first, second):
        made.add_layer("role", "tags", "a", task="pos")
        made.add_layer("names", "spans", ["LOC"])
        made.add_layer("aspects", "spans", ["view"], size="document")
        made.add_layer("topics", "label", ["city"], task="aspects", options=["multiple"])
    first.load([record], "--gold")
    second.load(
        first.export(extension) if extension != "jsonl" else first.export("jsonl"), "--gold", name=f"a.{extension}"
    )
    [back] = second.export("jsonl")
    del record["sentences"]
    assert back.items() >= record.items()


def test_a_span_across_sentences_of_a_document_is_exported_whole(study):
    made = study("sentiment", ["Bir. Ikki. Uch."], overlap=1)
    made.add_layer("quotes", "spans", ["Q"], task="sentiment")
    made.person("a").answer({"sentiment": "neutral", "quotes": [span(0, 9, "Q")]})
    assert made.export("jsonl")[0]["quotes"] == [span(0, 9, "Q")]
    assert made.export("conll") == "Bir\tB-Q\n.\tI-Q\nIkki\tI-Q\n.\tO\n\nUch\tO\n.\tO\n\n"
    assert "no place for these layers: sentiment" in made.notes


def test_one_annotators_work(study):
    made = study("sentiment", ["Bir", "Ikki"])
    made.person("ali").answer({"sentiment": "positive"})
    made.person("vali").answer({"sentiment": "negative"}, {"sentiment": "neutral"})
    assert made.export("csv", "--annotator", "ali") == "\ufeffid,text,sentiment\r\n,Bir,positive\r\n"
    made.export("csv", "--annotator", "nobody", status=2)
    made.export("conll", status=2)
    assert "CoNLL-2003 has no place for the layer “sentiment”" in made.notes


def test_a_lossy_export_stops_on_the_page_and_goes_on_when_allowed(study):
    made = study("ner")
    made.load([NESTED], "--gold")
    for allowed in (False, True):
        export = made.lead.call("post", "exports/", {"format": "conll2003", "allow_loss": allowed}, 202)
        run_jobs()
        assert "LOC “Samarqand” overlaps another span" in made.lead.page(f"export/{export['id']}/")
        response = made.lead.get(f"/p/{made.slug}/export/{export['id']}/file/")
        assert response.status_code == (200 if allowed else 404)
    assert b"".join(response.streaming_content).split()[1::2] == [b"B-ORG", b"I-ORG", b"I-ORG"]


def test_hidden_annotations_stay_hidden_in_later_sentences_and_under_an_old_layer_name(study):
    made = study("sentiment", overlap=1)
    made.load(
        "# newdoc\n"
        + "".join(f"# sentiment = {label}\n1\tHa" + "\t_" * 8 + "\n\n" for label in ("positive", "negative")),
        name="a.conllu",
    )
    made.person("a").answer({"sentiment": "neutral"})
    assert [line for line in made.export("conllu").splitlines() if "sentiment" in line] == ["# sentiment = neutral"]
    made = study("ner", overlap=1)
    made.load("Ali\tB-LOC\n", name="a.conll")
    made.change_layer("entities", name="names")
    made.person("a").answer({"names": [span(0, 3, "PER")]})
    assert made.export("conll") == "Ali\tB-PER\n\n" and "LOC" not in made.export("conllu")
