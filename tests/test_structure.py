"""What docs/architecture.md says of the code's shape."""

import re

import pandas as pd
import pytest

from artiscope import layout
from artiscope.ema.outputs import PHONES
from artiscope.support.outputs import filled, is_intermediate
from artiscope.support.resources import PACKAGE_DIR, WORKFLOW_DIR
from artiscope.support.results import Results
from artiscope.tables import write_table
from artiscope.workflow.code_digest import imported_modules, script_of

# Each imports only from those before it.
LAYERS = [
    "sources",
    "formats",
    "svm",
    "corpus",
    "acoustics",
    "alignment",
    "checks",
    "roles",
    "ema",
    "studies",
    "continuum",
    "plots",
    "prediction",
]


def imports_of(package):
    text = "\n".join(path.read_text() for path in (PACKAGE_DIR / package).glob("*.py"))
    return set(re.findall(r"^\s*(?:from|import) ([\w.]+)", text, re.MULTILINE))


@pytest.mark.parametrize("package", LAYERS)
def test_imports_point_down(package):
    above = [*LAYERS[LAYERS.index(package) + 1 :], "report", "pipeline"]
    assert not [name for name in imports_of(package) if name.startswith(tuple(f"artiscope.{a}" for a in above))]


@pytest.mark.parametrize("package", ["plots", "report"])
def test_plots_and_the_report_use_none_of_the_statistics(package):
    computing = r"scipy|\.(divergence|estimation|statistics|model|greedy|exhaustive|comparisons|sweep|evaluation|svm)\b"
    assert not [name for name in imports_of(package) if re.search(computing, name)]


def test_vectors_do_not_depend_on_the_feature_table_or_the_systems():
    assert "continuum" not in {path.parent.name for path in imported_modules(script_of("compute_vectors"))}


def test_results_are_found_by_key_and_only_if_declared(tmp_path):
    paths = [tmp_path / PHONES.format(speaker=name) for name in "abc"]
    for path in paths:
        write_table(path, pd.DataFrame({"speaker": [path.parent.name]}))
    results = Results.of(tmp_path, [paths[1], paths[0]])
    assert [results.table(PHONES, speaker=name).speaker[0] for name in "ab"] == ["a", "b"]
    with pytest.raises(LookupError, match="not among the rule's inputs"):
        results.table(PHONES, speaker="c")


def test_every_table_is_documented():
    page = (WORKFLOW_DIR / "docs/outputs.md").read_text()
    tables = [p for p in layout.patterns() if p.endswith(".tsv") and not is_intermediate(p)]
    names = [
        filled(p.rpartition("/")[2], method="dfs", threshold="<theta>", system="<system>", aligned="<name>")
        for p in tables
    ]
    assert not [name for name in names if name not in page]
