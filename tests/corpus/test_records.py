"""Tables and JSON Lines."""

from datetime import datetime

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hakam_corpus import formats
from hakam_corpus.convert import convert
from hakam_corpus.errors import InputError, LossError
from tests.support.files import RICH_SENTENCE, jsonl, read_csv, read_jsonl, span

CLEAN = 'id,text,mood\n007,"Ha, yaxshi",glad\n8,Yomon o‘zi,sad\n'
RECORDS = [{"id": "007", "text": "Ha, yaxshi", "mood": "glad"}, {"id": "8", "text": "Yomon o‘zi", "mood": "sad"}]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        "id;text;mood\n007;Ha, yaxshi;glad\n8;Yomon o‘zi;sad",
        "id\ttext\tmood\n007\tHa, yaxshi\tglad\n8\tYomon o‘zi\tsad\n",
        "Reviews, March\n\nText\n" + CLEAN,
        "sep=;\nID ;Matn ;mood;\n007;Ha, yaxshi;glad;\n;;;\n \n8; Yomon o‘zi ;sad;\n;;;\n",
        'mood, ТЕКСТ, id\nglad, "Ha, yaxshi", 007\nsad, Yomon o‘zi, 8\n',
    ],
)
def test_tables_as_people_save_them(write, tmp_path, text):
    convert(write("a.CSV", text), tmp_path / "b.jsonl")
    assert read_jsonl(tmp_path / "b.jsonl") == RECORDS


@pytest.mark.parametrize(
    "name, text, texts",
    [
        ("a.csv", 'text\nHa, yaxshi\n"Bir\nikki"\n', ["Ha, yaxshi", "Bir\nikki"]),
        ("a.csv", "matn\nHa\nXullas, gap, shu\nQimmat, lekin\nYo\n", ["Ha", "Xullas, gap, shu", "Qimmat, lekin", "Yo"]),
        ("a.tsv", 'text\tn\n"Zo‘r\t1\nYo\t2\nEkran 15"\t3\n', ['"Zo‘r', "Yo", 'Ekran 15"']),
        ("a.tsv", 'id\ttext\n1\t"Kel" dedi\n2\t"Yo‘q\n', ['"Kel" dedi', '"Yo‘q']),
    ],
)
def test_separators_and_quotes_that_are_text(write, tmp_path, name, text, texts):
    convert(write(name, text), tmp_path / "b.jsonl")
    assert [record["text"] for record in read_jsonl(tmp_path / "b.jsonl")] == texts


@pytest.mark.parametrize(
    "name, content, message",
    [
        ("a.csv", "id,izoh\n1,Ha\n", "a.csv, line 1: It is not clear which column holds the text"),
        ("a.csv", "id,izoh,turi\n1,Ha,post\n2,Yo,comment\n3,Ha,post\n", "a.csv, line 1: It is not clear which column"),
        ("a.tsv", 'text\tn\n"Ha\nyo"\t1\n"Kel" dedi\t2\n', "a.tsv, line 4: The quotation marks"),
        ("a.zip", b"PK", "not a readable ZIP"),
        ("a.csv", "id,text\n1,Ha\n2,Ha, yaxshi\n", "a.csv, line 3: This row has 3 cells"),
        ("a.csv", 'id,text\n1,"Ha\n2,Yo\n', "a.csv, line 2: The quotation marks"),
        ("a.csv", "text,a,a\nHa,1,2\n", "Two columns are named “a”"),
        ("a.csv", "text\nHa\nДа\n".encode("cp1251"), "a.csv, line 3: This is not UTF-8 text"),
        ("a.txt", "Ha\nYo\0q\n", "a.txt, line 2: This line holds a NUL"),
        ("a.jsonl", '{"text": "Ha"}\n{"text": "Ha",}\n', "a.jsonl, line 2: Each line must hold one JSON object"),
        ("a.jsonl", '{"text": "Ha"}\n{"matn": "Ha"}\n', "a.jsonl, line 2: This record has no “text”"),
        ("a.jsonl", jsonl({"text": "Ha", "entities": [span(0, 3, "A")]}), "line 1: The span from 0 to 3"),
        ("a.jsonl", jsonl({"text": "Ha", "tokens": ["Yo"]}), "line 1: The tokens do not spell the text"),
        ("a.jsonl", '{"text": "Ha", "x": ' + "[" * 60 + "]" * 60 + "}", "nested more than 50 levels"),
        ("a.xlsx", b"PK\3\4", "not a readable Excel workbook"),
        ("a.dat", "Ha", "The format is not clear"),
    ],
)
def test_a_bad_file_gets_one_message_and_no_output(write, hakam, tmp_path, name, content, message):
    result = hakam("convert", write(name, content), tmp_path / "out.jsonl", status=2)
    assert message in result.stderr and len(result.stderr.splitlines()) == 1
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_the_column_and_the_encoding_can_be_named(write, hakam, tmp_path):
    hakam(
        "convert",
        write("a.csv", "n;izoh\n1;Да\n".encode("cp1251")),
        tmp_path / "b.jsonl",
        "--text-column",
        "Izoh",
        "--encoding",
        "cp1251",
    )
    assert read_jsonl(tmp_path / "b.jsonl") == [{"text": "Да", "n": "1"}]


def test_rows_without_text_are_listed(write, hakam, tmp_path):
    assert "on lines 3" in hakam("convert", write("a.csv", "id,text\n1,Ha\n2,\n"), tmp_path / "b.jsonl").stderr


def test_a_spreadsheet_runs_no_cell_and_the_text_comes_back(write, tmp_path):
    texts = ['Ha, "yaxshi"\nrahmat', "=1+1", "'=1+1", "@SUM(A1)", "- Salom", "+998 90"]
    convert(write("a.jsonl", jsonl(*({"text": text, "=x": "-1"} for text in texts))), tmp_path / "b.csv")
    rows = read_csv(tmp_path / "b.csv")
    assert [row["text"] for row in rows] == [texts[0], *("'" + text for text in texts[1:])]
    assert rows[0]["'=x"] == "-1"
    convert(tmp_path / "b.csv", tmp_path / "c.jsonl")
    assert read_jsonl(tmp_path / "c.jsonl") == read_jsonl(tmp_path / "a.jsonl")


def test_usual_spellings_of_spans(write, tmp_path):
    given = [
        {"tokens": ["Amir", "Temur", "keldi"], "ner_tags": ["B-PER", "I-PER", "O"]},
        {"Text": "Amir Temur keldi", "entities": [[0, 11, "PER"]]},
    ]
    convert(write("a.jsonl", jsonl(*given)), tmp_path / "b.jsonl")
    assert [record["entities"] for record in read_jsonl(tmp_path / "b.jsonl")] == [[span(0, 10, "PER")]] * 2


@st.composite
def records(draw):
    text = draw(st.text("aB.'=\" ,;\t\r\n🚀ب\u2028", min_size=1, max_size=25).filter(str.strip))
    letters = [at for at, character in enumerate(text) if not character.isspace()]
    bounds = draw(
        st.sets(
            st.tuples(st.sampled_from(letters), st.sampled_from(letters)).map(lambda pair: (min(pair), max(pair))),
            max_size=3,
        )
    )
    return {
        "text": text,
        "entities": [span(a, b + 1, "X") for a, b in sorted(bounds, key=lambda pair: (pair[0], -pair[1]))],
    }


@pytest.mark.parametrize("between", ["csv", "tsv", "jsonl", "xlsx"])
@given(given=st.lists(records(), min_size=1, max_size=3))
def test_text_and_offsets_survive(write, tmp_path, between, given):
    convert(write("a.jsonl", jsonl(*given)), tmp_path / f"b.{between}")
    convert(tmp_path / f"b.{between}", tmp_path / "c.jsonl")
    assert [{key: record[key] for key in ("text", "entities")} for record in read_jsonl(tmp_path / "c.jsonl")] == given


SAMPLES = {
    "conllu": "# global.Entity = eid\n" + RICH_SENTENCE.replace("Gloss=book", "Entity=(e1)"),
    "conllx": "1\tHa\tha\tX\tX\t_\t0\tROOT\t_\t_\n\n",
    "conll2012": "#begin document (a); part 0\na 0 0 Ha N * - - - - (A* (1\n"
    "a 0 1 u N * - - - - *) 1)\n\n#end document\n",
    "conll2012-extended": "a\t0\t1\t0\tHa\tN\tNP\tha\tPER\t(1)\n",
    "doccano": jsonl(
        {
            "text": "Ha u",
            "entities": [{"id": 1, "label": "A", "start_offset": 0, "end_offset": 2}],
            "relations": [{"from_id": 1, "to_id": 1, "type": "r"}],
        }
    ),
    "label-studio": '[{"data": {"text": "Ha u"}, "annotations": [{"result": [{"type": "labels", '
    '"value": {"start": 0, "end": 2, "labels": ["A"]}}]}]}]',
    "conll2003": "-DOCSTART- O\n\nAmir B-PER\nkeldi O\n\n",
    "csv": 'id,text,tokens,entities\n1,Ha u,"[""Ha"", ""u""]","[[0, 2, ""A""]]"\n',
    "jsonl": jsonl(
        {
            "text": "Ha u",
            "tokens": ["Ha", "u"],
            "offsets": [[0, 2], [3, 4]],
            "sentences": [1, 1],
            "a": [span(0, 2, "A")],
        }
    ),
}


@pytest.mark.parametrize("name", SAMPLES)
@given(
    edits=st.lists(
        st.tuples(
            st.integers(0, 400),
            st.integers(0, 3),
            st.sampled_from([b"", b"\t", b"\n", b"0", b"9", b'"', b"-", b" ", b"\xff", b"[]", b"null"]),
        ),
        max_size=3,
    )
)
def test_a_damaged_file_gives_a_result_or_a_message(write, tmp_path, name, edits):
    content = bytearray(SAMPLES[name].encode())
    for at, length, replacement in edits:
        content[at % len(content) : at % len(content) + length] = replacement
    for form in (each.name for each in formats.FORMATS.values() if each.shapes and each.name != "xlsx"):
        try:
            convert(formats.Source(write("a", bytes(content)), format=name), tmp_path / "b", form)
        except (InputError, LossError) as error:
            assert str(error)


def test_a_workbook_is_read_as_it_looks(write, tmp_path):
    book = openpyxl.Workbook()
    for row in (["Reviews"], [], ["ID", "Текст", "day"], [7, "=A1", datetime(2026, 3, 1)], [], ["008", 12.0, None]):
        book.active.append(row)
    book.active["A4"].number_format, book.active["B4"].data_type = "000", "s"
    book.create_sheet("notes").append(["nothing", "here"])
    book.save(tmp_path / "a.xlsx")
    assert "sheet “notes”" in convert(tmp_path / "a.xlsx", tmp_path / "b.xlsx").notes[-1]
    assert openpyxl.load_workbook(tmp_path / "b.xlsx").active["B2"].data_type == "s"
    convert(tmp_path / "b.xlsx", tmp_path / "c.jsonl")
    assert read_jsonl(tmp_path / "c.jsonl") == [
        {"id": "007", "text": "=A1", "day": "2026-03-01"},
        {"id": "008", "text": "12"},
    ]
