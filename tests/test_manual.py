"""The manual's examples. Others that need a whole study are run by the tests of the workflow."""

import re
import textwrap
from unittest import mock

import pytest
import yaml
from running import snakemake, write_config

from artiscope.studies.comparisons.settings import Comparison
from artiscope.support.resources import WORKFLOW_DIR
from artiscope.tables import read_table
from artiscope.workflow.loading import load_config

OF_ANOTHER_TOOL = "other-languages.md"
PAGES = {path.name: path.read_text() for path in [WORKFLOW_DIR / "README.md", *sorted(WORKFLOW_DIR.glob("docs/*.md"))]}


def blocks(page, language):
    return [textwrap.dedent(text) for text in re.findall(rf"```{language}\n(.*?) *```", PAGES[page], re.DOTALL)]


@pytest.mark.parametrize(
    ("page", "text"),
    [(page, text) for page in PAGES if page != OF_ANOTHER_TOOL for text in blocks(page, "yaml")],
    ids=lambda text: text[:20],
)
def test_each_config_is_accepted(page, text):
    given = yaml.safe_load(text)
    # Many examples show a part only, and the reader's files are not here.
    rest = {
        "speakers": [{"name": "anna", "source": "demo:speaker-1"}],
        "corpora": [{"name": "lab", "source": "audio", "preset": "arpabet"}],
    }
    with mock.patch("artiscope.workflow.loading._path_problems", lambda config: []):
        config = load_config(given if "comparisons" in given else rest | given)
    assert set(given) - {"every_speaker"} <= config.model_fields_set


def test_each_comparison_in_a_table_is_accepted():
    examples = re.findall(r"`(\{(?:name: \S+, )?by: .*?\})`", "".join(PAGES.values()))
    assert len(examples) >= 20
    for example in examples:
        Comparison.model_validate({"name": "example"} | yaml.safe_load(example))


@pytest.mark.slow
def test_the_tutorial_of_groups_and_styles_finds_what_it_says(tmp_path):
    write_config(tmp_path, yaml.safe_load(blocks("own-study.md", "yaml")[0]))
    snakemake(tmp_path, *(f"results/comparisons/{name}/differences.tsv" for name in ("style", "group")))
    found = {
        (name, row.phone, row.channel, row.measure): row.difference > 0
        for name in ("style", "group")
        for row in read_table(tmp_path / f"results/comparisons/{name}/differences.tsv")
        .query("significant and speaker == ''")
        .itertuples()
    }
    assert found == {
        ("style", "k", "TDy", "position"): False,
        ("group", "s", "LIy", "position"): False,
        ("group", "s", "LLy", "position"): False,
        ("group", "s", "LIy", "spread"): True,
    }


def test_the_library_examples_print_what_the_docs_say(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    examples = re.findall(
        r"```python\n(.*?)```\n\n```text\n(.*?)```", (WORKFLOW_DIR / "docs/library.md").read_text(), re.DOTALL
    )
    assert len(examples) == 3
    for code, printed in examples:
        exec(code, {})
        assert capsys.readouterr().out == printed
