"""A running installation with something on every page, and the addresses of those pages."""

from tests.support.files import jsonl

TREE = [("Men", "PRON", 3, "nsubj"), ("kitob", "NOUN", 3, "obj"), ("o‘qidim", "VERB", 0, "root")]


class Room:
    """One project, as its lead reaches it through the API."""

    def __init__(self, api, slug, template=None):
        self.api, self.path, self.home = api, f"projects/{slug}/", f"/p/{slug}/"
        if template:
            assert api.post("projects/", json={"slug": slug, "template": template, "language": "uz"}).ok
            self.post("members/", name="lead", role="annotator")
        [task] = api.get(self.path).json()["tasks"]
        self.task, self.layer = task["id"], task["layers"][0]["id"]

    def get(self, path):
        return self.api.get(self.path + path).json()

    def post(self, path, **given):
        response = self.api.post(path if path.startswith("assignments/") else self.path + path, json=given)
        assert response.ok, response.text
        return response.json() if response.content else None

    def upload(self, name, content, **options):
        """The id of an import that has begun."""
        return self.api.post(f"{self.path}imports/", options, files={"file": (name, content)}).json()["id"]

    def finished(self, kind, key):
        self.api.finished(f"{self.path}{kind}/{key}/")
        return key

    def pages(self, *paths):
        return [self.home + path for path in paths]


def _names(api):
    """The demo of named entities, with decisions, a case and a skip."""
    room = Room(api, "demo-names")
    export = room.post("exports/", format="conll2003")["id"]
    held = room.post("next/")["id"]
    room.post(f"assignments/{held}/flag/", text="Is this one name or two?")
    room.post(f"assignments/{held}/skip/", reason="I am not sure")
    settled, *_others, waiting = room.get("disputes/")["first"]
    room.post(f"patterns/{settled['pattern']}/", side=settled["options"][0], points=[settled["id"]], reason="A place")
    room.post(f"tasks/{room.task}/keys/", use="practice", count=2)
    me = next(each["id"] for each in room.get("members/") if each["name"] == "lead")
    task, layer = room.task, room.layer
    return room.pages(
        *("", "work/", "skipped/", "feedback/", "cases/", "log/", "people/", "people/class/"),
        *("guidelines/", "guidelines/edit/", f"guidelines/edit/{layer}/?label=PER", "guidelines/effect/"),
        *("team/", f"team/{me}/", f"training/{task}/", f"rules/{task}/"),
        *("agreement/", f"agreement/{layer}/items/?first=LOC&second=ORG"),
        *("disputes/", f"patterns/{waiting['pattern']}/", f"items/{settled['item']}/", "search/?label=LOC"),
        *("consistency/", "check/", "text/", f"text/{room.get('sentences/')['sentences'][0]['id']}/"),
        *("settings/", f"settings/tasks/{task}/", "settings/layers/new/", f"settings/layers/{layer}/"),
        *(f"settings/layers/{layer}/relabel/", "import/", "export/", f"export/{room.finished('exports', export)}/"),
        *(f"annotate/{task}/", "adjudicate/"),
    )


def _tags(api):
    """The demo of parts of speech, with a release."""
    room = Room(api, "demo-pos")
    release = room.post("releases/", name="v1", formats=["conllu"], ratios=[60, 20, 20])["id"]
    return room.pages(f"annotate/{room.task}/", "releases/", f"releases/{release}/")


def _reviews(api):
    """The demo of sentiment, with imports that wait, a mended label and a pilot."""
    room = Room(api, "demo-sentiment")
    unclear = room.upload("a.csv", "No.,Opinion\n1,Good tea", preview=True)
    previewed = room.upload("b.csv", "text\nGood tea", preview=True)
    mend = room.post(f"layers/{room.layer}/relabel/", label="neutral", to="mixed")["id"]
    room.post(f"tasks/{room.task}/pilot/", size=3)
    imports = [f"import/{room.finished('imports', each)}/" for each in (unclear, previewed)]
    return room.pages(*imports, f"settings/mends/{mend}/", f"pilot/{room.task}/", f"annotate/{room.task}/")


def _documents(api):
    """A treebank and a coreference project, for their editors and an overview of several layers."""
    trees, chains = Room(api, "trees", "treebank"), Room(api, "chains", "coreference")
    for name, relation in (("a", "obj"), ("b", "obl")):
        rows = [
            f"{n}\t{form}\t{form}\t{tag}\t_\t_\t{head}\t{link.replace('obj', relation)}\t_\t_\n"
            for n, (form, tag, head, link) in enumerate(TREE, 1)
        ]
        trees.finished("imports", trees.upload("a.conllu", "".join(rows) + "\n", annotator=name))
    trees.upload("b.txt", "Talabalar kutubxonada o‘qishdi.")
    chains.finished("imports", chains.upload("a.txt", "Malika keldi. U kitob o‘qidi."))
    return trees.pages("", f"annotate/{trees.task}/", "adjudicate/") + chains.pages(f"annotate/{chains.task}/")


def _study(api):
    room, names = Room(api, "study", "bws"), ["anor", "behi", "gilos", "nok", "olma", "uzum"]
    room.finished("imports", room.upload("a.jsonl", jsonl(*({"id": name, "text": name} for name in names))))
    for _judgment in range(6):
        held = room.post("next/")
        shown = sorted(each["id"] for each in held["item"]["units"])
        room.post(
            f"assignments/{held['id']}/submit/", revision=0, answer={"quality": {"best": shown[0], "worst": shown[-1]}}
        )
    return room.pages("", "ranking/", "ranking/design/", "search/?label=best", f"annotate/{room.task}/")


def furnish(api):
    """The paths of the projects' pages. The caller is an administrator named lead, who has made the demo."""
    return [path for part in (_study, _documents, _names, _tags, _reviews) for path in part(api)]
