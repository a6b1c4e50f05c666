"""The manual's links lead somewhere, its examples run, and it names every setting."""

import re
import shutil
from pathlib import Path

import pytest

import logreg.ui.options
from logreg import fit_model, read_table
from logreg.ui.state import GROUP_OF

ROOT = Path(__file__).parent.parent
DOCS = ROOT / "docs"
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(DOCS.glob("*.md"))]


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)


def links(page):
    """The file and the anchor of each relative link or picture."""
    for target in re.findall(r"\]\((?!https?:)([^)]+)\)", prose(page)):
        path, _, anchor = target.partition("#")
        yield (page.parent / path).resolve() if path else page.resolve(), anchor


def anchors(page):
    """As GitHub makes them from headings."""
    headings = re.findall(r"^#+ (.+)", prose(page), flags=re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def examples(page):
    return re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), flags=re.DOTALL)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_anchors_and_pictures_exist(page):
    broken = [
        f"{file.name}#{anchor}"
        for file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]
    assert not broken


def test_the_readme_lists_every_page_and_every_picture_is_shown():
    assert {page.resolve() for page in DOCS.glob("*.md")} <= dict(links(ROOT / "README.md")).keys()
    linked = {file for page in PAGES for file, _ in links(page)}
    assert {picture.resolve() for picture in DOCS.glob("pictures/*")} <= linked


def test_every_setting_of_a_shared_link_is_listed():
    listed = set(re.findall(r"`(\w+)`", prose(DOCS / "links.md")))
    unlisted = [
        name
        for name, group in GROUP_OF.items()
        if not group.private and group.page != logreg.ui.options.UNSHARED
        if name not in listed and not {group.prefix, name.removeprefix(group.prefix)} <= listed
    ]
    assert not unlisted


@pytest.mark.filterwarnings("ignore::UserWarning")  # The examples show off flawed tables.
@pytest.mark.parametrize("page", [*filter(examples, PAGES)], ids=lambda page: page.name)
def test_python_examples_run(page, tmp_path, monkeypatch):
    for table in DOCS.glob("*.csv"):
        shutil.copy(table, tmp_path)
    monkeypatch.chdir(tmp_path)
    fit_model(read_table("customers.csv"), "left ~ months").save("model.json")
    exec("\n".join(examples(page)), {})
