import conllu
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hakam_corpus import formats
from hakam_corpus.convert import convert
from tests.support.files import RICH_SENTENCE, jsonl, read_jsonl, span, tabbed

HARMLESS = {
    "extra-empty-line", "missing-final-line", "non-unix-newline", "pseudo-empty-line", "seemingly-empty-line",
    "trailing-tab", "unicode-normalization",
}  # fmt: skip


def test_treebanks_agree_with_the_conllu_package_and_survive_json_lines(data, tmp_path):
    paths = list(data.glob("conllu/*/*.conllu"))
    assert len(paths) == 5
    for path in paths:
        ours = [sentence for document in formats.read(formats.Source(path)) for sentence in document.sentences]
        theirs = conllu.parse(path.read_text("utf-8"))
        assert [list(each.words.forms) for each in ours] == [
            [w["form"] for w in each if type(w["id"]) is int] for each in theirs
        ]
        assert [each.text for each in ours] == [each.metadata["text"] for each in theirs]
        convert(path, tmp_path / "between.jsonl")
        convert(tmp_path / "between.jsonl", tmp_path / "back.conllu")
        assert (tmp_path / "back.conllu").read_bytes() == path.read_bytes()


def test_the_validators_cases(data, tmp_path, hakam):
    out, cases = tmp_path / "out.conllu", data / "conllu/ud-tools-cases"
    for path in cases.glob("valid/*.conllu"):
        hakam("convert", path, out)
        assert out.read_bytes() == path.read_bytes()
    invalid = list(cases.glob("invalid-level1/*.conllu"))
    assert len(invalid) > len(HARMLESS)
    for path in invalid:
        out.unlink(missing_ok=True)
        result = hakam("convert", path, out, status=0 if path.stem in HARMLESS else 2)
        if path.stem in HARMLESS:
            assert out.read_text().split() == path.read_text().split()
        else:
            assert f"{path.name}, line " in result.stderr and not out.exists()


def test_a_range_line_with_a_head_is_refused_with_file_line_and_column(write, hakam, tmp_path):
    broken = RICH_SENTENCE.replace("keldimi\t_\t_\t_\t_\t_", "keldimi\t_\t_\t_\t_\t2")
    result = hakam("convert", write("a.conllu", RICH_SENTENCE + broken), tmp_path / "b.jsonl", status=2)
    assert "a.conllu, line 17: Column 7 (HEAD)" in result.stderr


def test_words_of_a_multiword_token_share_its_offsets(write):
    [document] = formats.read(formats.Source(write("a.conllu", RICH_SENTENCE)))
    words = document.sentences[0].words
    assert list(zip(words.forms, words.starts, words.ends, strict=True))[1:3] == [("keldi", 2, 9), ("mi", 2, 9)]


@pytest.mark.parametrize("comment", ["", "# text = something else\n"])
def test_a_missing_or_wrong_text_is_built_from_the_words(write, tmp_path, comment):
    path = write(
        "a.conllu", comment + tabbed("1 Ha _ _ _ _ _ _ _ SpaceAfter=No\n2 , _ _ _ _ _ _ _ _\n3 bor _ _ _ _ _ _ _ _")
    )
    convert(path, tmp_path / "b.jsonl")
    convert(path, tmp_path / "b.conllu")
    assert read_jsonl(tmp_path / "b.jsonl")[0]["text"] == "Ha, bor"
    assert (tmp_path / "b.conllu").read_bytes() == path.read_bytes()


def test_a_line_break_in_a_text_gives_one_text_line(write, tmp_path):
    convert(write("a.jsonl", jsonl({"text": "Men\nkeldim."})), tmp_path / "b.conllu")
    [sentence] = conllu.parse((tmp_path / "b.conllu").read_text())
    assert sentence.metadata["text"] == "Men keldim."
    assert sentence[1]["misc"] == {"SpaceAfter": "No"}


def test_spans_and_labels_go_into_misc_and_comments_and_come_back(write, tmp_path):
    record = {"text": "Amir Temur keldi", "entities": [span(0, 10, "PER")], "topics": ["a", "b"]}
    convert(write("a.jsonl", jsonl(record)), tmp_path / "b.conllu")
    assert [word["misc"]["NER"] for word in conllu.parse((tmp_path / "b.conllu").read_text())[0]] == [
        "B-PER",
        "I-PER",
        "O",
    ]
    convert(tmp_path / "b.conllu", tmp_path / "c.jsonl")
    assert record.items() <= read_jsonl(tmp_path / "c.jsonl")[0].items()


cell = st.text("ab_#=|-.1ʻ\u2028\xa0я", min_size=1, max_size=4)


@st.composite
def sentences(draw):
    lines = draw(
        st.lists(st.sampled_from(["# newdoc", "# newpar", "# a = b ", "#x", "# text = a", "# a = [1]"]), max_size=3)
    )
    count, covered = draw(st.integers(1, 5)), 0
    for word in range(1, count + 1):
        if covered < word < count and draw(st.booleans()):
            covered = draw(st.integers(word + 1, count))
            lines.append("\t".join([f"{word}-{covered}", draw(cell), *"_" * 7, draw(cell)]))
        lines.append(
            "\t".join(
                [
                    str(word),
                    *(draw(cell) for _ in range(5)),
                    draw(st.sampled_from("_012")),
                    *(draw(cell) for _ in range(3)),
                ]
            )
        )
        lines += ["\t".join([f"{word}.{node + 1}", *"_" * 9]) for node in range(draw(st.integers(0, 2)))]
    return "\n".join(lines) + "\n\n"


@given(st.lists(sentences(), max_size=3).map("".join))
def test_any_well_formed_file_comes_back_byte_for_byte(write, tmp_path, text):
    convert(write("a.conllu", text), tmp_path / "b.conllu")
    assert (tmp_path / "b.conllu").read_bytes() == text.encode()
