"""Coreference and entities in the corners of CoNLL-U and CoNLL-2012."""

import zipfile

from hakam_corpus import formats
from tests.support.files import tabbed


def chains(path):
    return [document.joined().markup.mentions["coreference"] for document in formats.read(formats.Source(path))]


def test_the_declaration_says_which_field_is_the_chain(write):
    text = tabbed("""
        # global.Entity = etype-GRP-infstat
        # sent_id = a
        # text = Ali Vali u
        1 Ali _ _ _ _ _ _ _ Entity=(person-1-new)
        2 Vali _ _ _ _ _ _ _ Entity=(person-2-new)
        3 u _ _ _ _ _ _ _ Entity=(person-1-giv)
    """)
    path = write("a.conllu", text)
    assert chains(path) == [[(0, 0, "1"), (1, 1, "2"), (2, 2, "1")]]
    [document] = formats.read(formats.Source(path))
    document.sentences[0].markup.mentions["coreference"] = [(0, 1, "x"), (2, 2, "x")]
    formats.write([document], path, formats.FORMATS["conllu"], formats.Plan())
    assert chains(path) == [[(0, 1, "d1e1"), (2, 2, "d1e1")]] and "Entity=(-d1e1)" in path.read_text()


def test_entities_that_first_occur_late_are_read(write):
    word = "1\tXiva\t_\t_\t_\t_\t_\t_\t_\t%s\n\n"
    *_rest, last = formats.read(formats.Source(write("a.conllu", word % "_" * 20_000 + word % "NER=B-LOC")))
    assert last.sentences[0].markup.spans == {"entities": [(0, 4, "LOC")]}


def test_a_hashtag_is_a_word(write):
    path = write("a.conll2012", "#begin document (d)\n# a remark\nAli (1)\n#tag (2)\nu (1)\n#end document\n")
    assert chains(path) == [[(0, 0, "1"), (1, 1, "2"), (2, 2, "1")]]


def test_documents_of_one_name_stay_apart(write, hakam):
    archive, output = write("a.zip", ""), write("out.tsv", "")
    with zipfile.ZipFile(archive, "w") as files:
        for name in "ab":
            files.writestr(f"{name}.conll2012", "#begin document (doc)\nAli (1)\nu (1)\n#end document\n")
    hakam("convert", archive, output, "--to", "conll2012-extended")
    assert chains(output) == [[(0, 0, "1"), (1, 1, "1")], [(0, 0, "2"), (1, 1, "2")]]


def test_a_space_in_a_word_is_a_loss_in_conll2012(write, hakam):
    given, output = write("a.conllu", "1\tHà Nội\t_\tX\t_\t_\t_\t_\t_\t_\n\n"), write("out.conll2012", "")
    assert "“Hà Nội” holds a space" in hakam("convert", given, output, status=1).stderr
    hakam("convert", given, output, "--allow-loss")
    assert "\tHà_Nội\t" in output.read_text()
