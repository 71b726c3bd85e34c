"""`hakam check`, `split`, `leaks`, `verify` and `fertility`."""

import csv
import hashlib
import json
import os
import subprocess
import sys
from collections import Counter
from itertools import pairwise
from types import SimpleNamespace

import pytest
import tokenizers
from openpyxl import Workbook, load_workbook

from hakam_corpus import formats
from tests.support import naive_leaks as naive
from tests.support.sentences import sentences

SIDES = ("train", "dev", "test")
KNOWN = "Oʻzbekiston hukumati bugun yangi taʼlim dasturini rasman eʼlon qildi, deb yozadi gazeta."

needs_trainers = pytest.mark.skipif(not hasattr(tokenizers, "trainers"), reason="tokenizers must be older than 1.0")


def lines(texts):
    return "".join(text + "\n" for text in texts)


def jsonl(records):
    return lines(map(json.dumps, records))


def read(folder, extension="txt"):
    return [(folder / f"{side}.{extension}").read_text("utf-8-sig") for side in SIDES]


def manifest(folder):
    return json.loads((folder / "manifest.json").read_bytes())


@pytest.fixture
def split(hakam, tmp_path):
    def run(*arguments, name="out"):
        hakam("split", *arguments, "--output", tmp_path / name)
        hakam("verify", tmp_path / name)
        return tmp_path / name

    return run


@pytest.fixture
def folder(split, write):
    return split(write("corpus.txt", lines(sentences(100))))


def test_a_sorted_corpus_gives_like_splits(split, write):
    texts = [text for size in range(4, 24) for text in sentences(150, size, size)]
    corpus = write("sorted.jsonl", jsonl({"text": text, "label": "abc"[at // 1000]} for at, text in enumerate(texts)))
    out = split(corpus)
    for side, content in zip(SIDES, read(out, "jsonl"), strict=True):
        records, profile = list(map(json.loads, content.splitlines())), manifest(out)["splits"][side]
        assert len(records) == profile["items"] == (2400 if side == "train" else 300)
        assert Counter(each["label"] for each in records) == profile["labels"]
        assert all(abs(count / len(records) - 1 / 3) < 0.08 for count in profile["labels"].values())
        assert abs(sum(len(each["text"].split()) for each in records) / len(records) - 13.5) < 1
    exact = manifest(split(corpus, "--stratify", "Label", name="exact"))
    assert exact["splits"]["test"]["labels"] == {"a": 100, "b": 100, "c": 100}


@pytest.mark.parametrize(
    ("planted", "leaked", "duplicates"),
    [
        (KNOWN.replace("ʻ", "'").replace("ʼ", "`"), 1, 1),
        (KNOWN.upper(), 1, 1),
        ("«" + KNOWN.replace(",", " —").replace(".", "!»"), 1, 1),
        ("Ўзбекистон ҳукумати бугун янги таълим дастурини расман эълон қилди, деб ёзади газета.", 1, 1),
        (KNOWN.replace("gazeta", "sayt"), 1, 0),
        (KNOWN.replace("dasturini", "rejasini"), 0, 0),
        ("Yangi taʼlim dasturini", 0, 0),
        ("rahmat SIZGA!", 1, 1),
        ("Katta rahmat sizga", 0, 0),
    ],
)
def test_planted_copies(hakam, write, planted, leaked, duplicates):
    train = write("train.txt", lines([*sentences(5), "", KNOWN, "Rahmat, sizga."]))
    test = write("test.jsonl", jsonl({"text": text} for text in [*sentences(3, 1), planted]))
    found = json.loads(hakam("leaks", train, test, "--json", status=leaked).stdout)
    assert (found["checked"], found["leaked"], found["duplicates"]) == (4, leaked, duplicates)
    assert found["too_short"] == (len(planted) < 30)
    places = [("test.jsonl:4", f"train.txt:{7 + found['too_short']}")]
    assert [(each["place"], each["other_place"]) for each in found["items"]] == places * leaked


def test_a_finding_shows_both_texts_marked(hakam, write):
    train, test = write("a.csv", "id,text\n1,U\n2,Bir ikki uch ketdi\n"), write("b.txt", "\x1b[2J: бир, икки уч!\n")
    shown = hakam("leaks", train, test, "--window", 3, status=1).stdout
    assert "b.txt:1 shares words with a.csv:3\n   [2J: [[бир, икки уч]]!\n  [[Bir ikki uch]] ketdi\n" in shown
    hakam("leaks", train, test, "--window", 3, "--language", "ru")


def test_copies_stay_on_one_side_and_text_is_the_original(split, write):
    texts = sentences(60)
    texts += [f" {text.upper().replace('‘', '`')}\u00ad " for text in texts] + ["Ўзбек тили", "O'zbek tili."]
    sides = [each.split("\n")[:-1] for each in read(split(write("twice.txt", lines(["", *texts]))))]
    assert sorted(text for side in sides for text in side) == sorted(texts)
    assert not naive.crossings(sides)
    assert [len(side) for side in sides] == [98, 12, 12]


def test_a_seed_gives_the_same_bytes_in_another_process(write, tmp_path):
    texts = sentences(60)
    records = ({"text": f"{a} {b}", "label": a[0]} for a, b in pairwise(texts))
    corpus, results = write("chain.jsonl", jsonl(records)), []
    for salt in "12":
        command = [sys.executable, "-m", "hakam", "split", corpus, "--output", tmp_path / salt, "--stratify", "label"]
        subprocess.run(command, check=True, capture_output=True, env=os.environ | {"PYTHONHASHSEED": salt})
        results.append({path.name: path.read_bytes() for path in (tmp_path / salt).iterdir()})
    assert results[0] == results[1]
    assert {each["reason"] for each in manifest(tmp_path / "1")["set_aside"]} == {"leak"}


def test_a_table_keeps_its_cells_and_groups(split, write):
    texts = ["- Salom", "'=1+1", '@ali dedi: "ha";\nkeyin ketdi', *sentences(37)]
    rows = [
        [f"{at:03}", text, f"Author {at // 2}" if at % 2 else f"author {at // 2} "] for at, text in enumerate(texts)
    ]
    with (path := write("rows.csv", "")).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=";").writerows(
            [["Reviews"], [], ["id", "Matn", "author"], *rows, ["x", "", "y"], []]
        )
    out = split(path, "--group", "author")
    tables = [list(csv.reader(each.splitlines(keepends=True))) for each in read(out, "csv")]
    assert all(table[0] == ["id", "text", "author"] for table in tables)
    assert sorted(row for table in tables for row in table[1:]) == rows
    assert all(set(Counter(row[2].strip().lower() for row in table[1:]).values()) == {2} for table in tables)
    assert [(each["reason"], each["place"]) for each in manifest(out)["set_aside"]] == [("empty", "rows.csv:45")]


def test_a_workbook(split, tmp_path):
    book, texts = Workbook(), sentences(10)
    for row in [["text", "label"], *([text, "a"] for text in texts)]:
        book.active.append(row)
    book.save(tmp_path / "rows.xlsx")
    out = split(tmp_path / "rows.xlsx")
    found = [row[0] for side in SIDES for row in list(load_workbook(out / f"{side}.xlsx").active.values)[1:]]
    assert sorted(found) == sorted(texts)


def test_records_of_one_document_or_file_stay_together(split, write):
    records = [{"document": at % 10, "text": text} for at, text in enumerate(sentences(50))]
    out = split(write("documents.jsonl", jsonl(records)))
    assert [len({json.loads(line)["document"] for line in each.splitlines()}) for each in read(out, "jsonl")] == [
        8,
        1,
        1,
    ]
    files = [write(f"{at}.txt", lines(sentences(5, at))) for at in range(5)]
    out = split(*files, "--group", "file", "--ratios", "0.8,0,0.2", name="by-file")
    assert [list(each["sources"].values()) for each in manifest(out)["splits"].values()] == [[5] * 4, [5]]


@pytest.mark.parametrize("pattern", ["conllu/uzbek-ut/*.conllu", "bio/wikigold/*.txt", "bio/wnut17/*dev.conll"])
def test_real_corpora_come_back_sentence_for_sentence(data, split, pattern):
    def documents(path):
        return [[(each.text, each.markup) for each in found.sentences] for found in formats.read(formats.Source(path))]

    path = next(data.glob(pattern))
    out = split(path)
    sides = [documents(out / (side + path.suffix)) for side in SIDES]
    assert not manifest(out)["set_aside"]
    assert sorted(repr(each) for side in sides for each in side) == sorted(map(repr, documents(path)))
    assert not naive.crossings([text for each in side for text, _markup in each] for side in sides)
    assert abs(manifest(out)["counts"]["test"] / manifest(out)["counts"]["items"] - 0.1) < 0.005


@pytest.mark.parametrize("extension", ["conllu", "conll2012", "jsonl"])
def test_coreference_survives_on_every_side(hakam, split, write, tmp_path, extension):
    def document(at):
        words = [f"d{at} 0 0 {word} {chain}\n" for word, chain in (("Ha", "-"), (f"Ali{at}", "(1)"), (f"u{at}", "(1)"))]
        return f"#begin document (d{at}); part 000\n{lines(words)}#end document\n"

    hakam("convert", write("in.conll2012", "".join(map(document, range(10)))), path := tmp_path / f"c.{extension}")
    out = split(path)
    for side in SIDES:
        found = list(formats.read(formats.Source(out / f"{side}.{extension}")))
        assert {len(each.joined().markup.mentions["coreference"]) for each in found} == {2}
        assert len({each.name for each in found}) == (8 if side == "train" else 1)


def test_a_later_split_keeps_the_sides(split, write, folder):
    later = split(
        write("more.txt", lines(sentences(50, 1) + sentences(100))), "--earlier", folder, "--seed", 3, name="2"
    )
    for old, new in zip(read(folder), read(later), strict=True):
        assert set(old.splitlines()) < set(new.splitlines())
    assert (len(manifest(later)["changes"]["added"]), manifest(later)["counts"]["test"]) == (50, 15)


@pytest.mark.parametrize(
    ("texts", "options", "message"),
    [
        (sentences(20), ["--ratios", "80,10,5"], "add up to 95"),
        (sentences(20), ["--ratios", "80,20"], "three ratios"),
        (sentences(20), ["--ratios", "110,-5,-5"], "negative"),
        (sentences(20), ["--ratios", "nan,1,1"], "add up"),
        (sentences(20), ["--ratios", "most"], "three numbers"),
        (sentences(20), ["--window", "0"], "window must"),
        (sentences(20), ["--seed", "-1"], "seed must"),
        (sentences(20), ["--language", "uzbek"], "language code"),
        (sentences(20), ["--group", "author"], "No item has a value for “author”"),
        (sentences(2), [], "too few groups"),
        ([f"{text} {KNOWN}" for text in sentences(20)], [], "too few groups"),
        ([], [], "no text"),
        (["a", "b\0"], [], "corpus.txt, line 2"),
    ],
)
def test_bad_input_writes_nothing(hakam, write, tmp_path, texts, options, message):
    result = hakam("split", write("corpus.txt", lines(texts)), "--output", tmp_path / "a/b", *options, status=2)
    assert message in result.stderr
    assert not (tmp_path / "a").exists()


def test_a_release_is_never_overwritten(hakam, folder):
    before = read(folder)
    assert "not empty" in hakam("split", folder / "train.txt", "--output", folder, status=2).stderr
    assert read(folder) == before


@pytest.mark.parametrize("name", ["train.txt", "test.txt", "README.md", "items.jsonl"])
def test_verify_names_a_changed_or_missing_file(hakam, folder, name):
    (folder / name).write_bytes((folder / name).read_bytes().replace(b"a", b"e", 1))
    assert hakam("verify", folder, status=1).stdout.startswith(f"{name} was changed")
    (folder / name).unlink()
    assert hakam("verify", folder, status=1).stdout == f"{name} is missing.\n"


def test_verify_finds_a_leak_although_the_hashes_were_mended(hakam, folder):
    train, _dev, test = read(folder)
    (folder / "test.txt").write_text(lines([*test.splitlines()[1:], train.splitlines()[2].upper()]), "utf-8")
    content = manifest(folder)
    content["files"][2]["sha256"] = hashlib.sha256((folder / "test.txt").read_bytes()).hexdigest()
    (folder / "manifest.json").write_text(json.dumps(content))
    found = json.loads(hakam("verify", folder, "--json", status=1).stdout)
    assert [(each["place"], each["other_place"]) for each in found["leaks"]] == [("test.txt:10", "train.txt:3")]
    assert found["problems"][0].startswith("manifest.json was changed")


@pytest.mark.parametrize(
    ("change", "message"),
    [({"format_version": 2}, "this one has 2"), ({"files": [{"name": "../corpus.txt"}]}, "not a release's manifest")],
)
def test_a_manifest_that_cannot_be_followed(hakam, folder, change, message):
    (folder / "manifest.json").write_text(json.dumps(manifest(folder) | change))
    assert message in hakam("verify", folder, status=2).stderr
    assert "manifest.json" in hakam("verify", folder.parent, status=2).stderr


def test_check(hakam, write):
    clean = write("clean.txt", lines([KNOWN, "", *sentences(5)]))
    assert "Apostrophe ʻ U+02BB" in hakam("check", clean).stdout
    more = write("more.csv", f'id,text\n1,"{KNOWN.upper()}"\n2,\n3,Привет\n')
    shown = hakam("check", clean, more, status=1).stdout
    assert "more.csv:2: duplicate of clean.txt:1" in shown
    found = json.loads(hakam("check", clean, more, "--json", status=1).stdout)["findings"]
    assert [(each["problem"], each["id"]) for each in found] == [
        ("duplicate", "more.csv:2"),
        ("empty", "more.csv:3"),
        ("other_script", "more.csv:4"),
    ]


@needs_trainers
def test_fertility_is_lowest_in_the_spelling_that_was_trained_on(hakam, folder):
    original, normalised = json.loads(hakam("fertility", folder, "--vocab-size", 400, "--json").stdout)["tokenizers"]
    assert (original["trained_on"], normalised["trained_on"], original["vocab_size"]) == ("original", "normalised", 400)
    for side in ("train", "test"):
        assert original["rates"][side]["original"]["value"] < original["rates"][side]["normalised"]["value"]
        assert normalised["rates"][side]["normalised"]["value"] < normalised["rates"][side]["original"]["value"]


@needs_trainers
def test_fertility_never_trains_on_test(hakam, folder):
    rates = json.loads(hakam("fertility", folder, "--json").stdout)["tokenizers"][1]["rates"]
    assert rates["train"]["normalised"]["tokens"] == 80 * 13  # it has learnt each word, and the full stop
    assert rates["test"]["normalised"]["low"] > 1.3


@needs_trainers
def test_fertility_of_a_given_tokenizer(hakam, folder, tmp_path, write):
    tokenizer = tokenizers.Tokenizer(tokenizers.models.WordLevel({"?": 0}, unk_token="?"))
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.WhitespaceSplit()
    tokenizer.enable_truncation(3)
    tokenizer.save(str(tmp_path / "words.json"))
    assert (
        hakam("fertility", folder, "--tokenizer", tmp_path / "words.json").stdout.count("1.000 (1.000 to 1.000)") == 4
    )
    assert "not a tokenizer" in hakam("fertility", folder, "--tokenizer", write("bad.json", "{}"), status=2).stderr


@needs_trainers
def test_fertility_refuses_a_changed_release(hakam, folder):
    (folder / "test.txt").write_text("Boshqa matn.\n")
    assert "fails verification. test.txt was changed" in hakam("fertility", folder, status=2).stderr


def test_fertility_says_how_to_get_its_library(hakam, folder, monkeypatch):
    monkeypatch.setitem(sys.modules, "tokenizers", None)
    assert "pip install 'hakam[fertility]'" in hakam("fertility", folder, status=2).stderr
    monkeypatch.setitem(sys.modules, "tokenizers", SimpleNamespace(__version__="1.0.1"))
    assert "pip install 'tokenizers<1'" in hakam("fertility", folder, status=2).stderr
