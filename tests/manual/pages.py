"""The manual as data: its pages, with their code blocks, links, headings and tables."""

import re
from collections import Counter
from functools import cache
from typing import NamedTuple

from markdown_it import MarkdownIt

from tests.conftest import ROOT

DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.rglob("*.md"))]


class Block(NamedTuple):
    language: str
    code: str
    line: int
    file: str  # from `file=NAME` after the language: the block is that file's content
    output: str | None  # the block marked `text output` that follows it


@cache
def _tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def _inline(page):
    return [child for token in _tokens(page) for child in token.children or ()]


def blocks(page):
    found = []
    for token in _tokens(page):
        language, _space, more = token.info.partition(" ")
        if token.type == "fence" and more == "output":
            found[-1] = found[-1]._replace(output=token.content)
        elif token.type == "fence":
            found.append(Block(language, token.content, token.map[0] + 1, more.partition("file=")[2], None))
    return found


def links(page):
    return [
        each.attrs.get("href") or each.attrs["src"] for each in _inline(page) if each.type in ("link_open", "image")
    ]


def anchors(page):
    """As GitHub makes them."""
    tokens, seen, found = _tokens(page), Counter(), set()
    for at, token in enumerate(tokens):
        if token.type == "heading_open":
            slug = re.sub(r"[^\w\- ]", "", tokens[at + 1].content.lower()).replace(" ", "-")
            found.add(f"{slug}-{seen[slug]}" if seen[slug] else slug)
            seen[slug] += 1
    return found


def quoted(page):
    """Everything in backticks."""
    return {each.content for each in _inline(page) if each.type == "code_inline"}


def bold(page):
    inline = _inline(page)
    return {inline[at + 1].content for at, each in enumerate(inline) if each.type == "strong_open"}


def rows(page):
    """Each row of a table, as what its cells have in backticks."""
    found, inside = [], False
    for token in _tokens(page):
        if token.type in ("tr_open", "tr_close") and (inside := token.type == "tr_open"):
            found.append([])
        elif inside and token.type == "inline":
            found[-1].append([each.content for each in token.children if each.type == "code_inline"])
    return found
