"""Guidelines as HTML, and the difference between two versions."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import cache
from typing import Any

from django.urls import reverse
from django.utils.html import escape, format_html, format_html_join
from django.utils.safestring import SafeString

from hakam_corpus.concordance import Line
from hakam_projects.guidelines import notes
from hakam_projects.guidelines.models import Wording
from hakam_projects.projects.models import Layer, Project

IMAGE = "image:"  # and its id, in place of an address
MOST_COMPARED = 2000  # words of one changed passage


@cache
def _markdown() -> Any:
    from markdown_it import MarkdownIt

    def image(renderer: Any, tokens: Any, at: int, options: Any, env: Any) -> str:
        token = tokens[at]
        if not (own := re.fullmatch(IMAGE + "([0-9]{1,18})", token.attrs["src"])):
            return escape(token.content)
        return format_html('<img src="{}" alt="{}">', reverse("image", args=[env["slug"], own[1]]), token.content)

    parser = MarkdownIt("js-default")
    parser.add_render_rule("image", image)
    return parser


def as_html(text: str, project: Project) -> SafeString:
    """HTML in the text stays text, and no image is fetched from another site."""
    return SafeString(_markdown().render(text, {"slug": project.slug}) if text else "")


def plain(text: str) -> str:
    """Markdown that shows the text as it is, on one line."""
    return re.sub(r"[\\`*_<>\[\]|&~]", r"\\\g<0>", " ".join(text.split()))


def example(line: Line, remark: str) -> str:
    """An entry of a Markdown list, with the words in question in bold."""
    left, words, right = map(plain, line)
    left, right = left + " " * line.left[-1:].isspace(), " " * line.right[:1].isspace() + right
    quoted = f"{left}**{words}**{right}" if left or right else words
    return f"- “{quoted}”" + (f" — {plain(remark)}" if remark.strip() else "")


def labels(wording: Wording, layer: Layer, project: Project) -> list[dict[str, Any]]:
    """The layer's labels, each with its note as HTML."""
    found = notes.of(wording, layer)

    def note(name: str) -> SafeString:
        parts = found.get(name, {}).items()
        return format_html_join(
            "", "<h4>{}</h4>{}", ((notes.PARTS[part], as_html(text, project)) for part, text in parts)
        )

    return [label | {"note": note(label["name"])} for label in layer.labels]


def changes(old: Wording, new: Wording, project: Project) -> list[tuple[str, list[SafeString]]]:
    """Each changed part's title, with its changed passages. The main text has no title."""
    parts = [("", old.text, new.text)]
    for layer in project.layers.all():
        before, after = notes.of(old, layer), notes.of(new, layer)
        parts += [
            (f"{name} · {title}", before.get(name, {}).get(part, ""), after.get(name, {}).get(part, ""))
            for name in {**after, **before}
            for part, title in notes.PARTS.items()
        ]
    return [(title, list(_passages(was, now))) for title, was, now in parts if was != now]


def _passages(old: str, new: str) -> Iterator[SafeString]:
    before, after = old.splitlines(), new.splitlines()
    for group in SequenceMatcher(None, before, after).get_grouped_opcodes(1):
        was, now = before[group[0][1] : group[-1][2]], after[group[0][3] : group[-1][4]]
        yield format_html_join("", "<{0}>{1}</{0}>", _marked("\n".join(was).strip(), "\n".join(now).strip()))


def _marked(old: str, new: str) -> Iterator[tuple[str, str]]:
    before, after = (re.findall(r"\S+\s*", text + " ") for text in (old, new))
    if len(before) + len(after) > MOST_COMPARED:
        before, after = [old], [new]
    bare = ([word.strip() for word in words] for words in (before, after))
    for action, a, b, c, d in SequenceMatcher(None, next(bare), next(bare), autojunk=False).get_opcodes():
        parts = [("span", after[c:d])] if action == "equal" else [("del", before[a:b]), ("ins", after[c:d])]
        yield from ((tag, "".join(words)) for tag, words in parts if words)
