import csv
import io
import json


def jsonl(*records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def read_jsonl(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def read_csv(path, **options):
    return list(csv.DictReader(io.StringIO(path.read_bytes().decode("utf-8-sig"), newline=""), **options))


def span(start, end, label):
    return {"start": start, "end": end, "label": label}


def tabbed(text):
    """CoNLL-U typed with spaces between its columns."""
    lines = [line.strip() for line in text.strip().splitlines()]
    return "".join((line if line.startswith("#") else "\t".join(line.split())) + "\n" for line in lines) + "\n"


def blocks(text):
    return [block + "\n\n" for block in text.strip("\n").split("\n\n")]


def columns(text):
    """Each sentence as rows of cells."""
    return [[line.split("\t") for line in block.split("\n") if "\t" in line] for block in blocks(text)]


RICH_SENTENCE = tabbed("""
    # sent_id = rich-1
    # text = U keldimi, kitob?
    # text_en = Did he come, the book?
    1 U u PRON _ Case=Nom 2 nsubj 2:nsubj _
    2-3 keldimi _ _ _ _ _ _ _ SpaceAfter=No
    2 keldi kel VERB _ Tense=Past 0 root 0:root _
    3 mi mi PART _ _ 2 aux 2:aux _
    3.1 bor bor VERB _ _ _ _ 2:conj _
    4 , , PUNCT _ _ 5 punct 5:punct _
    5 kitob kitob NOUN _ _ 2 parataxis 2:nmod:poss Gloss=book|SpaceAfter=No
    6 ? ? PUNCT _ _ 2 punct 2:punct _
""")


def tagged(*sentences):
    """Records from sentences written as word/TAG word/TAG."""
    pairs = [[word.rpartition("/") for word in sentence.split()] for sentence in sentences]
    return [{"tokens": [each[0] for each in words], "upos": [each[2] for each in words]} for words in pairs]


def parsed(*trees):
    """CoNLL-U from the heads of the words A B C, with the sentence's number in each word."""
    return "".join(
        "".join(
            f"{at}\t{'ABC'[at - 1]}{number}\t_\t_\t_\t_\t{head}\t{'dep' if head else 'root'}\t_\t_\n"
            for at, head in enumerate(heads, 1)
        )
        + "\n"
        for number, heads in enumerate(trees)
    )
