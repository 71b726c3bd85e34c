"""Generated documents come back from every format with all that the format holds."""

import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hakam_corpus import formats
from hakam_corpus.convert import convert
from hakam_corpus.document import Boundary, Document, Markup, Passage, Words, outer_first
from hakam_corpus.errors import LossError
from hakam_corpus.formats import FORMATS, Plan, Source
from tests.support.files import jsonl, read_jsonl, span

HOLDS = {
    "conllu": {"lemma", "upos", "head", "entities", "coreference"},
    "conllx": {"lemma", "upos", "head"},
    "conll2003": {"entities"},
    "conll2012": {"lemma", "entities", "coreference"},
    "conll2012-extended": {"lemma", "entities", "coreference"},
    **{
        name: {"lemma", "upos", "head", "entities", "coreference", "relations"}
        for name in ("jsonl", "csv", "tsv", "xlsx")
    },
}
form = st.sampled_from(["Amir", "o‘zi", "#", "-", "(", "*", "=1", "1", "kitob", "كتاب", "🚀", '"'])


def stretches(draw, count):
    return draw(
        st.sets(
            st.tuples(st.integers(0, count - 1), st.integers(0, count - 1)).map(lambda pair: tuple(sorted(pair))),
            max_size=4,
        )
    )


@st.composite
def documents(draw):
    sentences = []
    for forms in draw(st.lists(st.lists(form, min_size=1, max_size=4), min_size=1, max_size=3)):
        words = Words.spaced(forms)
        columns = {
            "lemma": [each + "x" for each in forms],
            "upos": ["X"] * len(forms),
            "head": list(map(str, range(len(forms)))),
        }
        spans = [
            (words.starts[a], words.ends[b], draw(st.sampled_from(["PER", "LOC"])))
            for a, b in sorted(stretches(draw, len(forms)))[:2]
        ]
        sentences.append(Passage(" ".join(forms), words, Markup({}, columns, {"entities": outer_first(spans)})))
    document = Document(sentences, Boundary.MARKED, "doc").lay_out(" ")
    words = document.joined().words
    mentions = [(a, b, draw(st.sampled_from("12"))) for a, b in sorted(stretches(draw, len(words.forms)))]
    relations = [
        (words.starts[b], words.ends[b], words.starts[a], words.ends[a], "r")
        for a, b in sorted(stretches(draw, len(words.forms)))
    ]
    document.spread(Markup(mentions={"coreference": mentions}, relations={"relations": relations}))
    return document


def content(found, names):
    sentences = [sentence for document in found for sentence in document.sentences]
    whole = Document(sentences).lay_out(" ").joined()
    mentions = whole.markup.mentions.get("coreference", [])
    said = {name: list(cells) for name, cells in whole.markup.columns.items()} | {
        "entities": sorted(whole.markup.spans.get("entities", [])),
        "relations": sorted(whole.markup.relations.get("relations", [])),
        "coreference": {
            frozenset(each[:2] for each in mentions if each[2] == chain) for _first, _last, chain in mentions
        },
    }
    return [list(sentence.words.forms) for sentence in sentences], {name: said.get(name) for name in names}


def test_every_format_that_is_written_is_covered():
    assert set(HOLDS) == {name for name, each in FORMATS.items() if each.shapes}


@pytest.mark.parametrize("name", HOLDS)
@given(document=documents())
def test_a_document_comes_back_or_the_loss_is_named(tmp_path, name, document):
    inventory, expected = {}, content([document], HOLDS[name])
    formats.take_stock(document, inventory)
    try:
        formats.write([document], tmp_path / "a", FORMATS[name], Plan(FORMATS[name].select({}, inventory)))
    except LossError as error:
        assert error.losses and "relations" not in HOLDS[name]
    else:
        assert content(formats.read(Source(tmp_path / "a", format=name)), HOLDS[name]) == expected


def test_nested_mentions_that_end_on_one_word_pass_the_ud_validator(write, tmp_path):
    rows = ["# newdoc id = a", "# sent_id = 1", "# text = Uning kitobi bor"]
    rows += [
        "\t".join([str(n), word, word, "NOUN", "_", "_", head, relation, "_", "_"])
        for n, word, head, relation in [(1, "Uning", "2", "nmod"), (2, "kitobi", "3", "nsubj"), (3, "bor", "0", "root")]
    ]
    convert(write("a.conllu", "\n".join(rows) + "\n\n"), tmp_path / "b.jsonl")
    mentions = [
        {"first": a, "last": b, "chain": chain} for a, b, chain in [(0, 1, "x"), (0, 0, "y"), (1, 1, "z"), (0, 2, "z")]
    ]
    convert(
        write("c.jsonl", jsonl(read_jsonl(tmp_path / "b.jsonl")[0] | {"coreference": mentions})), tmp_path / "d.conllu"
    )
    assert "Entity=(d1e3--3(d1e1--2(d1e2--1)" in (tmp_path / "d.conllu").read_text()
    command = [sys.executable, "-m", "udtools.cli", "--lang", "uz", "--level", "2", "--coref", tmp_path / "d.conllu"]
    assert "PASSED" in subprocess.run(command, capture_output=True, text=True).stderr


def test_corefud_comes_back_as_it_came_with_its_zero_mentions(write, tmp_path):
    lines = [
        "# newdoc",
        "# global.Entity = eid-etype-head-other",
        "1\tAli" + "\t_" * 7 + "\tEntity=(e7-person-1)",
        "1.1\t_" + "\t_" * 7 + "\tEntity=(e7-person-1)",
    ]
    path = write("a.conllu", "\n".join(lines) + "\n\n")
    assert "1 mentions on empty nodes" in convert(path, tmp_path / "b.conllu").notes[0]
    assert (tmp_path / "b.conllu").read_bytes() == path.read_bytes()


@pytest.mark.parametrize(
    "rows, message",
    [
        ("a (x\na (y)(z\na z)x)\n", ""),
        ("a (1\na -\n", "line 2: The bracket “(1” is never closed"),
        ("a -\na 1)\n", "line 3: “1)” closes"),
    ],
)
def test_short_conll2012(write, hakam, tmp_path, rows, message):
    path = write("a.conll", f"#begin document (a);\n{rows}#end document\n")
    assert message in hakam("convert", path, tmp_path / "b.jsonl", status=2 if message else 0).stderr
    assert message or [
        (each["first"], each["last"]) for each in read_jsonl(tmp_path / "b.jsonl")[0]["coreference"]
    ] == [(0, 2), (1, 1), (1, 2)]


def test_neighbours_with_one_label_stop_the_extended_layout(write, hakam, tmp_path):
    path = write("a.jsonl", jsonl({"text": "Xiva Buxoro", "entities": [span(0, 4, "LOC"), span(5, 11, "LOC")]}))
    assert (
        "follows another LOC"
        in hakam("convert", path, tmp_path / "b.tsv", "--to", "conll2012-extended", status=1).stderr
    )


def test_doccano_counts_utf16_units(write, tmp_path):
    convert(
        write(
            "a.jsonl",
            jsonl({"text": "🚀 Toshkent 🚀🚀 Xiva", "label": [[3, 11, "LOC"], [17, 21, "LOC"]], "Comments": []}),
        ),
        tmp_path / "b.jsonl",
    )
    assert read_jsonl(tmp_path / "b.jsonl")[0]["label"] == [span(2, 10, "LOC"), span(14, 18, "LOC")]


def test_brat_offsets_that_miss_their_text_are_refused(write, hakam, tmp_path):
    write("a.txt", "Salom\r\nBuxoro")
    hakam("convert", write("a.ann", "T1\tLOC 7 13\tBuxoro\n"), tmp_path / "b.jsonl")
    assert (
        "a.ann, line 1: The text does not say"
        in hakam("convert", write("a.ann", "T1\tLOC 6 12\tBuxoro\n"), tmp_path / "b.jsonl", status=2).stderr
    )
