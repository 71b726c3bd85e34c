import pytest

from hakam_projects.adjudication.models import Gold
from hakam_projects.annotation.models import Annotation
from hakam_projects.mending.models import Mend
from tests.projects.conftest import run_jobs
from tests.support.files import RICH_SENTENCE, span, tabbed

TREE = tabbed("""
    # sent_id = a
    # text = Ali keldimi bugun?
    1 Ali Ali PROPN _ Case=Nom 2 nsubj 2:nsubj NER=B-PER
    2 keldimi kel VERB _ _ 0 root 0:root NER=O
    3 bugun bugun ADV _ _ 2 advmod 2:advmod SpaceAfter=No|NER=B-MISC
    4 ? ? PUNCT _ _ 3 punct 3:punct NER=O
""")


@pytest.fixture
def treebank(study):
    """Two people agree on a tree and differ on a name, which the lead has decided."""
    made = study("treebank")
    made.add_layer("entities", "spans", ["PER", "LOC", "MISC"])
    made.load(TREE, "--annotator", "a", name="a.conllu")
    made.load(TREE.replace("B-PER", "B-LOC"), "--annotator", "b", name="a.conllu")
    made.lead.decide(
        made.lead.call("post", "disputes/next/"),
        {"entities": [span(0, 3, "PER"), span(12, 17, "MISC")]},
        reason="A name",
    )
    made.mend = lambda *arguments, **options: (
        made.hakam("mend", arguments[0], made.slug, *arguments[1:], **options).output
    )
    return made


def test_splitting_a_token_is_followed_by_everyone_and_by_the_gold(treebank):
    before = treebank.export("conllu")
    assert "Answers that change: 2" in treebank.mend("text", "a", "respell", 2, "keldi mi", "--preview")
    assert treebank.export("conllu") == before == TREE
    treebank.mend("text", "a", "respell", 2, "keldi mi")
    expected = tabbed("""
        # sent_id = a
        # text = Ali keldimi bugun?
        1 Ali Ali PROPN _ Case=Nom 2 nsubj 2:nsubj NER=B-PER
        2 keldi kel VERB _ _ 0 root 0:root NER=O|SpaceAfter=No
        3 mi _ _ _ _ 2 dep 2:dep _
        4 bugun bugun ADV _ _ 2 advmod 2:advmod SpaceAfter=No|NER=B-MISC
        5 ? ? PUNCT _ _ 4 punct 4:punct NER=O
    """)
    assert treebank.export("conllu") == treebank.export("conllu", "--annotator", "a") == expected
    assert treebank.status("gold", "disputed", "review") == (2, 0, 2)
    dispute = treebank.lead.call("post", "disputes/next/")
    assert dispute["review"] and [token["id"] for token in dispute["item"]["tokens"]] == [1, 2, 5, 3, 4]
    treebank.lead.decide(dispute, dispute["agreed"] | {"upos": dispute["agreed"]["upos"] | {"5": "PART"}})
    assert treebank.status("review") == (1,) and "3\tmi\t_\tPART" in treebank.export("conllu")


def test_a_typo_moves_the_spans_after_it_and_keeps_the_decision_and_the_old_revisions(treebank):
    given, figures = list(Annotation.objects.order_by("id").values_list("answer", flat=True)), treebank.agreement()
    treebank.mend("text", "keldimi", "respell", 1, "Alisher")
    assert treebank.export("jsonl")[0]["entities"] == [span(0, 7, "PER"), span(16, 21, "MISC")]
    assert Gold.objects.filter(current=True, layer__name="entities").values_list("how", "reason").get() == (
        "adjudicated",
        "A name",
    )
    assert list(Annotation.objects.order_by("id").values_list("answer", flat=True))[:4] == given
    mended = treebank.agreement()
    for each in (figures, mended):
        del each["entities"]["measures"]["alpha_unitizing"], each["entities"]["by_label"]  # these count characters
    assert mended == figures and Mend.objects.get().before[0]["text"] == "Ali keldimi bugun?"


def test_a_sentence_is_split_and_joined_again(treebank):
    treebank.mend("text", "a", "split_sentence", 3)
    records = treebank.export("jsonl", "--annotator", "b")
    assert [(each["text"], each["head"], each["entities"]) for each in records] == [
        ("Ali keldimi", ["2", "0"], [span(0, 3, "LOC")]),
        ("bugun?", ["0", "1"], [span(0, 5, "MISC")]),
    ]
    assert treebank.status() == (4, 8, 4, 0)
    treebank.mend("text", "a", "join_sentences")
    assert treebank.status() == (2, 4, 2, 0)
    assert treebank.export("conllu") == TREE.replace("2\tadvmod\t2:advmod", "0\troot\t0:root")


def test_someone_who_answered_one_of_two_joined_sentences_gets_a_draft(study, hakam):
    made = study("pos", ["Bir. Ikki."], overlap=1)
    person = made.person("a")
    [first] = person.answer({"upos": ["NUM", "PUNCT"]})
    assert (
        "become drafts, since they cover only one of the sentences: 1"
        in hakam("mend", "text", made.slug, "Bir", "join_sentences").output
    )
    assert made.status() == (1, 0, 0, 0)
    again = person.next()
    assert (again["id"], again["item"]["text"], again["answer"]) == (
        first["id"],
        "Bir. Ikki.",
        {"upos": {"1": "NUM", "2": "PUNCT"}},
    )
    person.submit(again, {"upos": ["NUM", "PUNCT"] * 2})
    assert made.status() == (1, 1, 1, 0)


def test_chains_follow_and_a_save_on_the_old_text_is_refused(study):
    made = study("coreference", ["Ali keldi. U  o‘ qidi."], overlap=1)
    person = made.person("a")
    held = person.next()
    person.call(
        "put",
        f"assignments/{held['id']}/draft/",
        {"revision": 0, "answer": {"coreference": [[[1, 1], [4, 4]], [[6, 6]]]}},
        204,
    )
    [sentence] = made.lead.call("get", "sentences/?q=O'")["sentences"]
    made.lead.call("post", f"sentences/{sentence['id']}/mend/", {"action": "join_words", "word": 5, "edition": 0})
    made.lead.call("post", f"sentences/{sentence['id']}/mend/", {"action": "join_words", "word": 5, "edition": 0}, 409)
    person.submit(held, {"coreference": []}, edition=held["item"]["edition"], status=409)
    again = person.next()
    assert (again["item"]["text"], again["answer"]) == (
        "Ali keldi. U  o‘ qidi.",
        {"coreference": [[[1, 1], [4, 4]], [[5, 5]]]},
    )


def test_multiword_tokens_and_empty_nodes_survive(study, hakam):
    made = study("treebank")
    made.load(RICH_SENTENCE, "--gold", name="a.conllu")
    assert "multiword token" in hakam("mend", "text", made.slug, "rich-1", "respell", 2, "x", status=2).output
    hakam("mend", "text", made.slug, "rich-1", "respell", 1, "Bu ayol")
    exported = made.export("conllu")
    assert "\n3-4\tkeldimi\t" in exported and "\n4.1\tbor\tbor\tVERB\t_\t_\t_\t_\t3:conj\t_\n" in exported
    assert "\t3\tparataxis\t3:nmod:poss\tGloss=book|SpaceAfter=No\n" in exported


def test_what_would_cut_a_span_changes_nothing(study, hakam):
    made = study("ner")
    made.load([{"text": "Amir Temur keldi", "entities": [span(0, 10, "PER")]}], "--gold")
    assert "“Amir Temur” runs across" in hakam("mend", "text", made.slug, "Amir", "split_sentence", 2, status=2).output
    assert made.status() == (1, 0, 1, 0)


@pytest.mark.parametrize(
    "layer, label, how, old, new, review",
    [
        ("upos", "PROPN", ("--to", "NAME"), "PROPN", "NAME", 0),
        ("upos", "ADV", ("--to", "NOUN"), "ADV", "NOUN", 0),
        ("dependencies", "advmod", ("--to", "obl"), "\tadvmod", "\tobl", 0),
        ("feats", "Case=Nom", ("--retire",), "Case=Nom", "_", 1),
        ("entities", "PER", ("--to", "LOC"), "B-PER", "B-LOC", 0),
        ("entities", "MISC", ("--retire",), "B-MISC", "O", 1),
    ],
)
def test_labels(treebank, layer, label, how, old, new, review):
    preview = treebank.mend("label", layer, label, *how, "--preview")
    assert treebank.mend("label", layer, label, *how) == preview
    assert treebank.export("conllu") == treebank.export("conllu", "--annotator", "a") == TREE.replace(old, new)
    assert treebank.status("gold", "review") == (2, review)
    assert label not in [each["name"] for each in treebank.layer(layer)["labels"]]


def test_merging_the_labels_of_a_dispute_settles_it(study):
    made = study("sentiment", ["Bir"])
    made.person("a").answer({"sentiment": "neutral"})
    made.person("b").answer({"sentiment": "positive"})
    path, form = f"settings/layers/{made.layer('sentiment')['id']}/relabel/", {"label": "neutral", "to": "positive"}
    assert "Answers that change: 1" in made.lead.page(path, form)
    made.lead.page(path, form | {"confirm": ""})
    run_jobs()
    assert (
        made.status() == (1, 2, 1, 0) and made.agreement()["sentiment"]["measures"]["observed_agreement"]["value"] == 1
    )


def test_searching_for_one_apostrophe_finds_all(study):
    made = study("ner", ["oʻzbek", "o‘zbek", "o'zbek", "ma’no"])
    for word in ("oʻzbek", "O‘zbek", "o'zbek"):
        assert [each["text"] for each in made.lead.call("get", "sentences/", {"q": word})["sentences"]] == [
            "oʻzbek",
            "o‘zbek",
            "o'zbek",
        ]


def tree(*heads, name="s"):
    lines = [
        f"{n} {'abcdef'[n - 1]} _ X _ _ {head} {'nmod' if head else 'root'} _ _" for n, head in enumerate(heads, 1)
    ]
    return tabbed("\n".join(lines)).replace("1\t", f"# sent_id = {name}\n1\t", 1)


def test_of_joined_words_the_one_above_keeps_its_head_however_far_above(study, hakam):
    made = study("treebank")
    made.load(tree(3, 0, 2, 1), "--gold", name="a.conllu")
    hakam("mend", "text", made.slug, "s", "join_words", 1)
    assert [line.split("\t")[6] for line in made.export("conllu").splitlines() if "\t" in line] == ["0", "1", "1"]


def test_spans_that_meet_in_joined_words_do_not_overlap_and_the_preview_counts_the_loss(study, hakam):
    made = study("ner")
    made.load("Ali B-PER\nXiva B-LOC\nYangi B-LOC\nyo‘l I-LOC\n\n", "--gold", name="a.conll")
    assert "give way to the one before them: 1" in hakam("mend", "text", made.slug, "Ali", "join_words", 1).output
    assert "give way" not in hakam("mend", "text", made.slug, "Ali", "join_words", 1).output
    assert made.export("conll") == "Ali Xiva Yangi\tB-PER\nyo‘l\tB-LOC\n\n"


@pytest.mark.parametrize("change", [("respell", 2, "keldii"), ("join_sentences",)])
def test_the_file_from_before_a_mend_is_refused_and_not_added_twice(study, hakam, change):
    made, text = study("ner"), "Ali B-PER\nkeldi O\n\nU O\nketdi O\n\n"
    made.load(text, "--annotator", "a", name="a.conll")
    hakam("mend", "text", made.slug, "Ali", *change)
    before = made.status()
    assert "a.conll, line 1: “Ali keldi” has been mended" in made.load(
        text, "--annotator", "b", name="a.conll", status=2
    )
    assert made.status() == before


def test_a_sentence_is_not_split_through_a_mention(study, hakam):
    made = study("coreference")
    made.load("#begin document (d)\nAli (1\nValiyev 1)\nkeldi -\n#end document\n", "--gold", name="a.conll2012")
    assert "“Ali Valiyev” is marked" in hakam("mend", "text", made.slug, "Ali", "split_sentence", 2, status=2).output
    hakam("mend", "text", made.slug, "Ali", "split_sentence", 3)


def test_a_draft_follows_into_both_halves(study, hakam):
    made = study("pos", ["Men keldim u ketdi"])
    person = made.person("ali")
    held = person.next()
    person.call(
        "put", f"assignments/{held['id']}/draft/", {"revision": 0, "answer": {"upos": ["PRON", "VERB"] * 2}}, 204
    )
    hakam("mend", "text", made.slug, "Men", "split_sentence", 3)
    first = person.next()
    assert first["answer"] == {"upos": {"1": "PRON", "2": "VERB"}}
    assert person.submit(first, first["answer"])["next"]["answer"] == {"upos": {"3": "PRON", "4": "VERB"}}


def test_joining_sentences_keeps_suggestions_and_says_that_half_gold_goes(study, hakam):
    made, first, second = study("pos"), tree(0, 1), tree(0, 1, 1, name="t")
    made.load(first + second, name="a.conllu")
    made.load(first + second, "--suggestions", name="a.conllu")
    made.load(first, "--gold", name="a.conllu")
    hakam("project", "set", made.slug, "suggestions=imported")
    said = hakam("mend", "text", made.slug, "s", "join_sentences").output
    assert "Gold that changes: 0. Items that go for review: 0. Gold that is withdrawn" in said
    assert list(made.person("ali").next()["suggestion"]["upos"].values()) == ["X"] * 5


def test_an_answer_begun_before_a_renaming_follows_it_with_its_subtypes(study, hakam):
    made = study("treebank", ["Ali keldi"])
    tags = {"lemma": ["a", "b"], "upos": ["NOUN", "VERB"], "xpos": {}, "feats": {}}
    answer = tags | {"dependencies": [{"head": 2, "relation": "nmod:poss"}, {"head": 0, "relation": "root"}]}
    made.person("early").answer(answer)
    late = made.person("late")
    held = late.next()
    for layer, old, new in (("upos", "NOUN", "N"), ("upos", "N", "OT"), ("dependencies", "nmod", "nm")):
        made.lead.call("post", f"layers/{made.layer(layer)['id']}/relabel/", {"label": old, "to": new}, 202)
        run_jobs()
    late.submit(held, answer)
    assert "\tOT\t_\t_\t2\tnm:poss\t" in made.export("conllu")


def test_a_numeric_scale_is_not_narrowed_under_its_values(study):
    made = study("sentiment")
    made.add_layer("score", "scale", ["0", "10"], size="document", options=["numeric"])
    made.load([{"text": "Zo‘r", "score": 9}], "--gold")
    path = f"layers/{made.layer('score')['id']}/relabel/"
    assert "outside the scale: 1" in str(made.lead.call("post", path, {"label": "10", "to": "5"}, 400))
    made.lead.call("post", path, {"label": "10", "to": "9"}, 202)


def test_the_preview_of_a_large_corpus_says_where_it_counted(study, monkeypatch):
    monkeypatch.setattr("hakam_projects.mending.labels.PREVIEWED", 2)
    made = study("sentiment")
    made.load([{"text": f"Gap {number}.", "sentiment": "neutral"} for number in range(5)], "--gold")
    page = made.lead.page(
        f"settings/layers/{made.layer('sentiment')['id']}/relabel/", {"label": "neutral", "to": "flat"}
    )
    assert "Gold that changes: 2." in page and "for the first 2 sentences" in page
