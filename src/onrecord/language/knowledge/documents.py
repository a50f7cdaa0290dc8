"""A folder of Markdown and text files as passages of plain prose, each under its heading."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from onrecord.errors import DefinitionError
from onrecord.text.names import end_sentence
from onrecord.text.sentences import split_sentences

MAX_BYTES = 2_000_000
MAX_PASSAGE_LENGTH = 500
_MARKDOWN, _TEXT = (".md", ".markdown"), (".txt",)
_FRONT_MATTER = re.compile(r"\A---\n.*?\n---\n", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Section:
    file: str
    heading: str
    sentences: tuple[str, ...]


def read_folder(folder: Path) -> list[Section]:
    if not folder.is_dir():
        raise DefinitionError(f"knowledge= names {folder}, which is not a folder.")
    files = [
        path
        for path in sorted(folder.rglob("*"))
        if path.suffix.lower() in (*_MARKDOWN, *_TEXT) and path.is_file()
        if not any(part.startswith(".") for part in path.relative_to(folder).parts)
    ]
    if sum(path.stat().st_size for path in files) > MAX_BYTES:
        raise DefinitionError(
            f"{folder} holds more than {MAX_BYTES // 10**6} MB of text. For that, pass a retriever of your own."
        )
    sections = [section for path in files for section in _sections(path, path.relative_to(folder).as_posix())]
    if not sections:
        raise DefinitionError(f"{folder} has no text in .md or .txt files.")
    return sections


def _sections(path: Path, name: str) -> Iterator[Section]:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeDecodeError) as error:
        raise DefinitionError(f"{path} cannot be read as UTF-8 text: {error}.") from error
    blocks = _markdown(text) if path.suffix.lower() in _MARKDOWN else _plain(text)
    for heading, block in blocks:
        passage: list[str] = []
        for sentence in split_sentences(" ".join(block.split())):
            if passage and sum(map(len, passage)) + len(sentence.text) > MAX_PASSAGE_LENGTH:
                yield Section(name, heading, tuple(passage))
                passage = []
            passage.append(sentence.text)
        if passage:
            yield Section(name, heading, tuple(passage))


def _plain(text: str) -> Iterator[tuple[str, str]]:
    """A paragraph's first line is its heading if it is a question, as in a list of frequent ones."""
    heading = ""
    for paragraph in re.split(r"\n\s*\n", text):
        first, _, rest = paragraph.strip().partition("\n")
        if first.rstrip().endswith("?"):
            heading, paragraph = first.strip(), rest
        if paragraph.strip():
            yield heading, paragraph
            heading = ""


def _markdown(text: str) -> Iterator[tuple[str, str]]:
    heading, lead_in = "", ""
    for node in SyntaxTreeNode(MarkdownIt().enable("table").parse(_FRONT_MATTER.sub("", text))).children:
        words = _words(node)
        if node.type == "heading":
            heading, lead_in = words.strip(), ""
        elif node.type == "table":
            yield from ((heading, row) for row in _rows(node))
        elif words.rstrip().endswith(":") and node.next_sibling and node.next_sibling.type.endswith("list"):
            # "These cannot be returned:" gives the list after it its meaning.
            lead_in = words
        elif words.strip():
            yield heading, f"{lead_in} {words}"
            lead_in = ""


def _rows(table: SyntaxTreeNode) -> Iterator[str]:
    header, *rows = ([_words(cell) for cell in node.children] for node in table.walk() if node.type == "tr")
    return (
        end_sentence("; ".join(f"{name}: {cell}" for name, cell in zip(header, row, strict=True)))
        for row in rows
    )


def _words(node: SyntaxTreeNode) -> str:
    """Markup, images and HTML, with its comments, are not for the customer."""
    if node.type in ("text", "code_inline", "code_block", "fence"):
        return node.content
    if node.type in ("softbreak", "hardbreak"):
        return " "
    words = "" if node.type == "image" else "".join(map(_words, node.children))
    if node.type == "list_item":
        return f"{end_sentence(words)} "
    return f"{words} " if node.type == "paragraph" else words
