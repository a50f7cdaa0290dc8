"""The documentation runs: each page's Python blocks in one namespace, against the output printed under them."""

import ast
import asyncio
import inspect
import os
import re
import sys
import sysconfig
from pathlib import Path
from types import ModuleType
from typing import get_args

import pytest

from onrecord.facts import Card, Fact, Receipt, Turn

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLE = re.compile(r"^```python\n(?P<code>.*?)^```\n(?:\s*^```text\n(?P<output>.*?)^```$)?", re.M | re.S)


def name_of(page):
    return page.name


@pytest.mark.parametrize(
    "page", [page for page in PAGES if EXAMPLE.search(page.read_text("utf-8"))], ids=name_of
)
def test_the_examples_of_a_page_print_what_it_shows(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    # A real module, since pydantic and dataclasses look annotations up in `sys.modules`.
    module = ModuleType("example")
    monkeypatch.setitem(sys.modules, module.__name__, module)
    text = page.read_text("utf-8")
    with asyncio.Runner() as runner:
        for example in EXAMPLE.finditer(text):
            line = text.count("\n", 0, example.start("code"))
            # The padding makes a traceback point at the page's own line.
            code = compile("\n" * line + example["code"], page, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
            if inspect.iscoroutine(result := eval(code, vars(module))):
                runner.run(result)
            printed = capsys.readouterr().out
            if example["output"] is not None:
                assert printed == example["output"], f"the example at {page.name}:{line}"


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_to_files_that_exist(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.S)
    targets = re.findall(r"\]\((?!\w+:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_reference_lists_every_kind_of_fact_with_its_fields():
    rows = re.findall(r"^\| `(\w+)` \| (.*?) \|", (ROOT / "docs" / "facts.md").read_text("utf-8"), re.M)
    listed = [(kind, set(re.findall(r"`(\w+)\??`", fields))) for kind, fields in rows]
    for fact in get_args(get_args(Fact)[0]):
        assert (fact.model_fields["kind"].default, fact.model_fields.keys() - {"kind"}) in listed


@pytest.mark.parametrize("model", [Turn, Card, Receipt])
def test_the_reference_names_every_field_of_the_wire_form(model):
    named = set(re.findall(r"`(\w+)\??`", (ROOT / "docs" / "facts.md").read_text("utf-8")))
    assert model.model_fields.keys() - named == set()
