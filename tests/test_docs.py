"""The manual's links lead somewhere, and it names what the code has."""

import re
from pathlib import Path

import pytest

from sherlock.settings import Settings
from sherlock.storage.tables import metadata

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("deploy/*.md")])


def prose(page):
    return re.sub(r"(?ms)^ *```.*?^ *```", "", page.read_text())


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_leads_to_a_file_and_a_heading(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_every_setting_is_described():
    text = (ROOT / "docs/settings.md").read_text()
    assert [name for name in Settings.model_fields if f"`SHERLOCK_{name.upper()}`" not in text] == []


def test_the_architecture_gives_every_table_and_the_newest_revision():
    text = (ROOT / "docs/architecture.md").read_text()
    revision = max(path.name[:4] for path in ROOT.glob("sherlock/storage/migrations/versions/*.py"))
    assert [name for name in (revision, *metadata.tables) if f"`{name}`" not in text] == []
