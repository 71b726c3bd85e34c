"""Splits and releases through the Python API."""

import json

import conllu
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hakam_corpus import formats, tokenising
from hakam_corpus.document import Boundary, Document, Markup, Passage, Words
from hakam_corpus.errors import InputError, LossError
from hakam_corpus.releasing import (
    Annotator,
    Cleaning,
    Entry,
    Facts,
    Figure,
    Method,
    Origin,
    Unit,
    placed_items,
    placements,
    release,
    split,
    verify,
)
from tests.support import naive_leaks as naive
from tests.support.sentences import sentences

WRITABLE = ["conllu", "conllx", "conll2003", "conll2012", "conll2012-extended", "jsonl", "csv", "tsv", "xlsx", "text"]
TEXTS = st.lists(st.sampled_from([*"abcdefgh", "A", "б", "!"]), max_size=6).map(" ".join)


def rows(texts):
    pairs = texts.items() if isinstance(texts, dict) else enumerate(texts)
    for key, text in pairs:
        document = tokenising.split(text, Boundary.ROW)
        yield Entry(document, [str(key)] * len(document.sentences))


def sides(folder):
    return {each.id: each.side for each in placements(folder)}


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@given(
    st.lists(
        st.tuples(st.lists(TEXTS, min_size=1, max_size=2), st.integers(0, 60), st.sampled_from("xy")), min_size=12
    ),
    st.integers(0, 9),
    st.integers(2, 4),
    st.randoms(),
)
def test_no_split_leaks_loses_an_item_or_depends_on_position(drawn, seed, window, dice):
    units = [Unit(str(at), texts, [str(group)], label) for at, (texts, group, label) in enumerate(drawn)]
    units += [Unit(text, [text]) for text in sentences(3)]  # so that there are always enough groups
    method = Method((60, 20, 20), seed, window)
    done = split(units, method)
    chosen = {side: [units[at] for at in places] for side, places in done.members.items()}
    assert not naive.crossings(([text for unit in each for text in unit.texts] for each in chosen.values()), window)
    listed = [each.id for each in done.set_aside] + [unit.id for each in chosen.values() for unit in each]
    assert sorted(listed) == sorted(unit.id for unit in units)
    assert done.counts["items"] == sum(len(unit.texts) for unit in units)
    homes = {(group, side) for side, each in chosen.items() for unit in each for group in unit.groups}
    assert len(homes) == len(dict(homes))
    dice.shuffle(units)
    again = {side: {units[at].id for at in places} for side, places in split(units, method).members.items()}
    assert again == {side: {unit.id for unit in each} for side, each in chosen.items()}


def test_a_seed_stands_for_the_same_sides_for_ever():
    units = [Unit(f"item {at}", [f"word{at}"]) for at in range(30)]
    members = split(units, Method(seed=7)).members
    assert (members["dev"], members["test"]) == ([8, 17, 29], [2, 12, 23])
    assert split(units, Method(seed=8)).members != members


def test_every_format_verifies_and_a_seed_gives_the_same_bytes(tmp_path, monkeypatch):
    texts = [f"{text} Rahmat." if at % 4 == 0 else text for at, text in enumerate(sentences(40))]
    manifest = release(rows(texts), tmp_path / "a", WRITABLE, normalise=True)
    monkeypatch.setattr("time.time", lambda: 2e9)
    release(rows(texts), tmp_path / "b", WRITABLE, normalise=True)
    assert contents(tmp_path / "a") == contents(tmp_path / "b")
    assert len(manifest.files) == len(contents(tmp_path / "a")) - 1 == 10 * 2 * 3 + 2
    assert verify(tmp_path / "a").problems == []
    # Rows differ, but formats of sentences would show "Rahmat." on two sides.
    assert len({sides(tmp_path / "a")[str(at)] for at in range(0, 40, 4)}) == 1


def test_text_is_the_original_and_the_normalised_copy_is_labelled(data, tmp_path):
    path = next((data / "conllu/uzbek-ut").glob("*.conllu"))
    source = tmp_path / "mixed.conllu"
    source.write_text(path.read_text("utf-8").replace("oʻ", "o'").replace("gʻ", "g‘"), "utf-8")
    entries = (Entry(each, [each.sentences[0].name]) for each in formats.read(formats.Source(source)))
    manifest = release(entries, out := tmp_path / "out", ["conllu"], Method(language="uz"), normalise=True)

    def blocks(spelling):
        names = [each.name for each in manifest.files if each.spelling == spelling]
        return "".join((out / name).read_text("utf-8") for name in names)

    assert sorted(blocks("original").split("\n\n")) == sorted(source.read_text("utf-8").split("\n\n"))
    assert [each.name for each in manifest.files if each.spelling == "normalised"][-1] == "test.normalised.conllu"
    assert "are an extra, in a normalised" in (out / "README.md").read_text("utf-8")
    for sentence in conllu.parse(blocks("normalised")):
        said = [sentence.metadata["text"], *(word[key] for word in sentence for key in ("form", "lemma"))]
        assert not any("o'" in each or "g‘" in each for each in said)
        assert "".join(word["form"] for word in sentence) == "".join(said[0].split())


def test_a_marked_document_keeps_its_side_and_only_loses_shared_sentences(tmp_path):
    entries = []
    for at in range(30):
        document = tokenising.split(" ".join(["Xayr.", *sentences(9, at)]), Boundary.MARKED)
        document.name = f"d{at}"
        entries.append(Entry(document, [f"{at}.{n}" for n in range(10)], source="news"))
    manifest = release(entries, tmp_path, ["jsonl", "conllu"])
    assert [manifest.counts[key] for key in ("train", "dev", "test", "set_aside")] == [240, 27, 27, 6]
    assert {(each.id[-2:], each.reason, each.other[-2:]) for each in manifest.set_aside} == {(".0", "leak", ".0")}
    assert len({(key.partition(".")[0], side) for key, side in sides(tmp_path).items()}) == 30
    assert (tmp_path / "test.conllu").read_text("utf-8").count("# newdoc id") == 3
    assert manifest.splits["test"].sources == {"news": 27}


def test_named_groups_and_strata(tmp_path):
    entries = list(rows(sentences(200)))
    for at, entry in enumerate(entries):
        entry.groups, entry.strata = [f"author {at // 2}"], ["rare" if at < 20 else "common"]
    manifest = release(entries, tmp_path, ["jsonl"])
    assert manifest.splits["test"].labels == manifest.splits["dev"].labels == {"common": 18, "rare": 2}
    assert all(sides(tmp_path)[str(at)] == sides(tmp_path)[str(at + 1)] for at in range(0, 200, 2))


def test_the_next_release_keeps_sides_checks_against_the_old_and_lists_changes(tmp_path):
    texts = {str(at): text for at, text in enumerate(sentences(100))}
    first, second, third = (tmp_path / name for name in "123")
    release(rows(texts), first, ["jsonl"], facts=Facts(name="v1"))
    old = sides(first)
    train, test = ([key for key in old if old[key] == side] for side in ("train", "test"))
    new = texts | {f"n{at}": text for at, text in enumerate(sentences(100, 1))}
    new["copy"] = texts[test[0]].upper()
    new["bridge"] = f"{texts[train[0]][:-1]} {texts[test[1]].lower()}"
    new["ghost"] = new.pop(train[1]).upper()  # a model may have been trained on the one that is gone
    new[test[2]] = "Bugun " + texts[test[2]]
    new[test[3]] = texts[train[2]]
    manifest = release(rows(new), second, ["jsonl"], Method(seed=5), earlier=[first])

    now = sides(second)
    assert all(now[key] == side for key, side in old.items() if key in now)
    assert (now["copy"], now["ghost"]) == ("test", "train")
    assert {each.id for each in manifest.set_aside} == {"bridge", test[3]}
    assert abs(manifest.counts["test"] - 20) <= 1
    changes = manifest.changes
    assert (changes.since, set(changes.removed), changes.changed) == ("v1", {train[1], test[3]}, [test[2]])
    assert set(changes.added) == new.keys() - texts.keys() - {"bridge"}

    release(rows(texts), third, ["jsonl"], Method(seed=6), earlier=[first, second])
    assert sides(third) == old
    (first / "train.jsonl").write_text("")
    with pytest.raises(InputError, match="fails verification"):
        release(rows(texts), tmp_path / "4", ["jsonl"], earlier=[first])


def test_a_projects_facts_reach_the_manifest_and_the_card(tmp_path):
    facts = Facts(
        name="News <script>|1",
        sources=[Origin("a.txt", "0" * 64, "https://example.org/a", "2.1", "CC BY 4.0")],
        cleaning=[Cleaning("Duplicates set aside", 3)],
        guideline_version=4,
        agreement={"upos": {"alpha_nominal": Figure(0.91, 500, 0.9, 0.92), "kappa": Figure(None, 0, reason="why")}},
        gold={"upos": {"unanimous": 18, "adjudicated": 2}},
        annotators=[Annotator(1, ["annotator"], 20)],
    )
    manifest = release(rows(sentences(20)), tmp_path, ["jsonl"], facts=facts)
    assert verify(tmp_path).manifest == manifest
    assert json.loads((tmp_path / "manifest.json").read_bytes())["agreement"]["upos"]["alpha_nominal"]["low"] == 0.9
    card = (tmp_path / "README.md").read_text("utf-8")
    for said in (r"News \<script\>\|1", "CC BY 4.0", "Duplicates set aside | 3", "version 4", "0.900 to 0.920"):
        assert said in card
    assert all(said in card for said in ("undefined: why", "adjudicated | 2", "Annotator 1 | annotator | 20"))


def test_a_loss_leaves_nothing_behind(tmp_path):
    def entries():
        for at, text in enumerate(sentences(10)):
            words = Words.spaced(text.split())
            spans = {"entities": [(0, words.ends[1], "ORG"), (0, words.ends[0], "LOC")]}
            yield Entry(Document([Passage(text, words, Markup(spans=spans))]), [str(at)])

    with pytest.raises(LossError):
        release(entries(), tmp_path / "deep/out", ["jsonl", "conll2003"])
    assert not list(tmp_path.iterdir())
    manifest = release(entries(), tmp_path, ["conll2003", "text"], allow_loss=True)
    assert (manifest.files[0].losses, manifest.files[3].left_out) == (8, ["entities"])


def test_the_quick_reading_of_conllu_agrees_with_the_full_one(data):
    def fully(paths):
        documents = formats.read(formats.Source(paths[0]))
        return [(f"{paths[0].name}:{each.line}", each.text) for document in documents for each in document.sentences]

    def outcome(read, path):
        try:
            return read([path])
        except InputError as error:
            return str(error)

    for path in sorted((data / "conllu").rglob("*.conllu")):
        assert outcome(placed_items, path) == outcome(fully, path)
