"""Best-worst files through the Python API: judgments written and read back, and Potato's config."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hakam_corpus.bestworst import UNNAMED, Answer, Item, Study, read_answers, write_answers
from hakam_corpus.bestworst.potato import Dimension, read_config
from hakam_corpus.errors import InputError
from hakam_corpus.formats import Source

SCHEME = "data_files: [a.jsonl]\nannotation_schemes:\n  - annotation_type: bws\n    name: one\n"
names = st.text("ab1 ,;\"'=-\t\nʻя.", min_size=1, max_size=5).map(str.strip).filter(bool)


@st.composite
def studies(draw):
    dimensions = draw(st.lists(st.sampled_from(["fluency", "items", "a.b", "=x", "так сяк"]), min_size=1, unique=True))
    answers = []
    for _row in range(draw(st.integers(1, 4))):
        items = tuple(draw(st.lists(names, min_size=2, max_size=4)))
        pair = st.tuples(st.sampled_from(items), st.sampled_from(items))
        answers.append(
            Answer(
                items, draw(st.dictionaries(st.sampled_from(dimensions), pair, min_size=1)), draw(names | st.just(""))
            )
        )
    return answers


@given(studies(), st.sampled_from(["csv", "tsv", "jsonl"]))
def test_judgments_come_back_as_they_were_written(tmp_path, answers, form):
    with (path := tmp_path / f"answers.{form}").open("w", encoding="utf-8", newline="") as out:
        write_answers(answers, out, form)
    if form != "jsonl" and len({name for answer in answers for name in answer.choices}) == 1:
        answers = [each._replace(choices={UNNAMED: next(iter(each.choices.values()))}) for each in answers]
    assert [each._replace(line=0) for each in read_answers(Source(path), choices="items")] == answers


def test_a_study_numbers_items_and_people():
    answers = [Answer(("z", "b", "m"), {"x": ("m", "z")}, "kim"), Answer(("b", "a"), {"y": ("a", "b")})]
    study = Study.of(answers, [Item("m", "Text")], ["w"])
    assert ([item.id for item in study.items], study.annotators) == (["m", "a", "b", "z"], ["kim"])
    assert {
        name: [each.tolist() for each in (found.tuples, found.best, found.worst, found.annotator)]
        for name, found in study.judgments.items()
    } == {"w": [[]] * 4, "x": [[[3, 2, 0]], [0], [3], [0]], "y": [[[2, 1, -1]], [1], [2], [-1]]}


def test_potatos_config(data):
    config = read_config(Source(data / "bws/potato-study/config.yaml"))
    assert (config.name, config.size, config.count, config.appearances) == ("Valence and arousal BWS", 4, None, 8)
    assert config.dimensions[1] == Dimension(
        "arousal", "Arousal", "Which sentence is the MOST excited?", "Which sentence is the LEAST excited?", True, False
    )
    assert (len(config.items()), config.items()[2]) == (12, Item("s03", "The train leaves at nine."))
    assert config.unused == [
        "host",
        "output_annotation_dir",
        "export_annotation_format",
        "assignment_strategy",
        "num_annotators_per_item",
        "adjudication",
        "user_config",
    ]


def test_every_key_of_a_config(write, tmp_path):
    (tmp_path / "study").mkdir()
    write("study/a.json", '[{"key": 1, "body": "One"}]')
    write("study/b.csv", "key,text,body\n007,no,Two\n")
    text = """
annotation_task_name: 2024
task_dir: study
data_files: [a.json, {path: b.csv, format: csv}]
item_properties: {id_key: key, text_key: body, kwargs: []}
bws_config: {num_tuples: "50", min_item_appearances: null, seed: 7, scoring: {method: plackett_luce, x: 1}}
annotation_schemes:
  - {annotation_type: radio, name: other}
  - &first {annotation_type: bws, name: a, tuple_size: 3, sequential_key_binding: no, description: No}
  - {<<: *first, name: b, label_requirement: {required: true}, colour: red}
"""
    config = read_config(Source(write("config.yaml", text)))
    assert (config.name, config.size, config.count, config.appearances) == ("2024", 3, 50, 6)
    assert (config.seed, config.method) == (7, "plackett_luce")
    assert config.dimensions == [Dimension("a", "No", "", "", False, False), Dimension("b", "No", "", "", False, True)]
    assert config.items() == [Item("1", "One"), Item("007", "Two")]
    assert config.unused == [
        "data_files[1].format",
        "item_properties.kwargs",
        "bws_config.scoring.x",
        "annotation_schemes[0]",
        "annotation_schemes[2].colour",
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "No scheme has"),
        ("- a", "line 1: The file must hold keys"),
        ("a: [\n\tb", "line 2: This is not YAML"),
        ("a: " + "[" * 5000, "nested too deeply"),
        ("# comment\n" * 30_000, "at most"),
        (SCHEME + "bws_config:\n  tuple_size: 9", "line 6: bws_config.tuple_size: Expected `int` <= 8"),
        (SCHEME + "bws_config:\n  seed: [1]", "line 6: bws_config.seed: This must be a single value"),
        (SCHEME + "bws_config:\n  seed: !!python/name:os.getcwd ''", "line 6: "),
        (SCHEME + "bws_config:\n  seed: !!bool maybe", "line 6: "),
        (SCHEME + "bws_config: {scoring: {method: elo}}", "line 5: bws_config.scoring.method: .*elo"),
        (SCHEME + "    tuple_size: 5\nbws_config: {tuple_size: 4}", "line 5: .*tuples have 4 items"),
        (SCHEME + "  - {annotation_type: bws, name: one}", "line 5: .*a name of its own"),
        (SCHEME.partition("\n")[2], "data_files: Name the files"),
        (SCHEME, "a.jsonl: No such file"),
    ],
    ids=lambda each: each[-24:],
)
def test_bad_configs(write, text, message):
    with pytest.raises(InputError) as caught:
        read_config(Source(write("config.yaml", text))).items()
    assert re.search(message, str(caught.value))
