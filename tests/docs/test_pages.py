"""The docs' links lead somewhere, and their lists agree with the source."""

import re
from importlib import import_module
from importlib.util import find_spec

import make_reference
import pytest

from helpers import ROOT, need

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
FOLDERS = ("example_bots", "referee", "scripts", "sdk", "tests")
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def text_of(path):
    return (ROOT / path).read_text("utf-8")


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", text_of(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_its_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text_of(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


@each_page
def test_the_paths_that_it_names_exist(page):
    paths = re.findall(rf"[` =]((?:{'|'.join(FOLDERS)})/[a-z\d_./]*)", text_of(page))
    assert [path for path in paths if not (ROOT / path.rstrip(".")).exists()] == []


def test_the_readme_links_to_every_page():
    paths = [page.relative_to(ROOT).as_posix() for page in PAGES]
    assert [path for path in paths if f"]({path})" not in text_of("README.md")] == ["README.md"]


def test_the_readmes_figures_are_measured_ones():
    figures = re.compile(r"\d+(?:[.,]\d+)+")
    headlines = figures.findall(text_of("README.md").partition("```")[0])
    assert headlines and set(headlines) <= set(figures.findall(text_of("docs/performance.md")))


def test_every_make_target_is_described():
    targets = re.search(r"(?m)^\.PHONY: (.*)", text_of("Makefile"))[1].split()
    assert set(re.findall(r"\| `make ([\w-]+)`", text_of("CONTRIBUTING.md"))) == set(targets)


def test_every_environment_variable_is_listed():
    variable = re.compile(r"RYZYKANCI_[A-Z_]+")
    suffixes = {".py", ".sh", ".html", ".go", ".rs", ".java", ".ts", ".cpp", ".rb", ".toml"}
    used = {
        name
        for folder in FOLDERS
        for path in (ROOT / folder).rglob("*")
        if path.suffix in suffixes and path.is_file()
        for name in variable.findall(text_of(path))
    }
    assert used == set(variable.findall(text_of("docs/environment.md")))


def test_the_reference_is_up_to_date():
    is_fresh = text_of(make_reference.PAGE) == make_reference.reference()
    assert is_fresh, "docs/reference.md is stale. Run: python scripts/make_reference.py"


def test_the_reference_has_every_public_name():
    need("PettingZoo", find_spec("pettingzoo") is not None)
    modules = map(import_module, make_reference.MODULES)
    names = [name for module in modules for name in module.__all__]
    assert sorted(re.findall(r"(?m)^### `(\w+)`", text_of(make_reference.PAGE))) == sorted(names)
