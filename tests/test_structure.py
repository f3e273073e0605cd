"""What docs/architecture.md says of the code's shape."""

import ast
import os
import re
import subprocess
import sys
from importlib import import_module
from itertools import product

import pandas as pd
import pytest

from artiscope.analyses import ANALYSES
from artiscope.ema.analysis import PHONES
from artiscope.support.analysis import Analysis, Outputs, filled, is_intermediate
from artiscope.support.resources import PACKAGE_DIR, WORKFLOW_DIR
from artiscope.support.results import Results
from artiscope.tables import write_table

# Each imports only from those before it. A module belongs to the longest name that it begins with.
STUDIES = ("time_course", "coarticulation", "sensitivity", "comparisons", "phones")
LAYERS = [
    *(
        "errors",
        "english",
        "phonetics",
        "support.files",
        "support.numerals",
        "tables",
        "support",
        "distributions",
        "drawing",
        "page",
    ),
    *("sources", "formats", "demo", "svm", "corpus", "acoustics", "alignment", "checks", "ema", "roles", "gestures"),
    *("studies.tokens", "continuum", "continuum.vowels", "continuum.prediction"),
    *(f"studies.{name}" for name in STUDIES),
    *("studies", "papers"),
    *("config", "report.analysis", "analyses", "report", "workflow", "cli"),
]
MODULES = {".".join(path.relative_to(PACKAGE_DIR).with_suffix("").parts): path for path in PACKAGE_DIR.rglob("*.py")}
del MODULES["__init__"]


def layer_of(module):
    return LAYERS.index(max((name for name in LAYERS if f"{module}.".startswith(f"{name}.")), key=len))


def imports_of(path):
    """Each with the name that it imports, as in `scipy.special.stdtr`."""
    names = set()
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.ImportFrom):
            names |= {f"{node.module}.{alias.name}" for alias in node.names}
        elif isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
    return names


def test_imports_point_down():
    upward = []
    for module, path in MODULES.items():
        for name in imports_of(path) - {"artiscope.__version__"}:
            is_for_all = name.startswith("artiscope.config.") or (module, name) == (
                "support.analysis",
                "artiscope.page.part.Part",
            )
            if name.startswith("artiscope.") and not is_for_all and layer_of(name[10:]) > layer_of(module):
                upward.append((module, name))
    assert not upward


def test_figures_and_the_report_call_none_of_the_statistics():
    showing = re.compile(r"\b(drawing|page|figures|report|sections|methods|details)\b")
    computing = (
        r"scipy|\.(divergence|estimation|statistics|model|greedy|exhaustive|sweep|evaluation|svm|slopes|family)\."
    )
    imported = [name for module, path in MODULES.items() if showing.search(module) for name in imports_of(path)]
    assert len(imported) > 100
    assert not [name for name in imported if re.search(computing, name) and not name.rpartition(".")[2].isupper()]


def test_no_methods_sentence_has_a_number_of_its_own():
    texts = []
    for module, path in MODULES.items():
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.FunctionDef) and (module.endswith(".methods") or node.name == "_methods"):
                formats = {id(part) for each in ast.walk(node) for part in _format_of(each)}
                constants = [each for each in ast.walk(node) if isinstance(each, ast.Constant)]
                texts += [each.value for each in constants if id(each) not in formats and " " in str(each.value)]
    assert len(texts) > 50
    names = r"\(\d{4}\)|, \d{4}[;)]|wav2vec2|\b[123]D\b|\bF[123]\b"
    assert not [text for text in texts if re.search(r"\d", re.sub(names, "", text))]


def _format_of(node):
    return ast.walk(node.format_spec) if getattr(node, "format_spec", None) else ()


def test_snakemakes_internals_are_used_in_one_file():
    public = ("snakemake.exceptions", "snakemake.utils", "snakemake.cli", "snakemake_interface")
    private = {
        module
        for module, path in MODULES.items()
        for name in imports_of(path)
        if name.startswith("snakemake") and not name.startswith(public)
    }
    assert private == {"workflow.snakemake_internals"}
    rules = [WORKFLOW_DIR / "Snakefile", *(WORKFLOW_DIR / "rules").glob("*.smk")]
    assert not [path for path in rules if re.search(r"(?<![./\w])workflow\.\w", path.read_text())]


def test_every_analysis_is_listed_after_those_that_it_needs():
    declaring = [module for module in MODULES if module.endswith(".analysis") and module != "support.analysis"]
    declared = [value for module in declaring for value in vars(import_module(f"artiscope.{module}")).values()]
    assert {value for value in declared if isinstance(value, Analysis)} == set(ANALYSES)
    assert all(set(analysis.needs) <= set(ANALYSES[:index]) for index, analysis in enumerate(ANALYSES))


def test_a_misspelt_part_of_an_analysis_is_an_error():
    with pytest.raises(TypeError, match="reprot"):
        Analysis(outputs=Outputs(), is_wanted=bool, reprot=None)


@pytest.mark.slow
def test_mypy_finds_misspelt_parts_and_keys(tmp_path):
    mistakes = [
        "Analysis(outputs=Outputs(), is_wanted=bool, nedes=())",
        "Analysis(outputs=Outputs(), is_wanted=lambda config: config.asks_for('role'))",
        "Outputs().add('a', when=lambda config, keys: config.gestures.prat)",
        "Config().speakers[0].feature_table",
    ]
    imports = ["from artiscope.config import Config", "from artiscope.support.analysis import Analysis, Outputs"]
    (tmp_path / "mistakes.py").write_text("\n".join([*imports, *mistakes]))
    check = [sys.executable, "-m", "mypy", tmp_path / "mistakes.py"]
    printed = subprocess.run(check, cwd=WORKFLOW_DIR, capture_output=True, text=True).stdout
    assert set(re.findall(r"mistakes.py:(\d+): error", printed)) == {"3", "4", "5", "6"}


def test_planning_a_run_waits_for_no_plotting_library():
    code = "import sys, artiscope.workflow.run; sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_results_are_found_by_key_and_only_if_declared(tmp_path):
    paths = [tmp_path / PHONES.format(speaker=name) for name in "abc"]
    for path in paths:
        write_table(path, pd.DataFrame({"speaker": [path.parent.name]}))
    results = Results.of(tmp_path, [paths[1], paths[0]])
    assert [results.table(PHONES, speaker=name).speaker[0] for name in "ab"] == ["a", "b"]
    with pytest.raises(LookupError, match="not among the rule's inputs"):
        results.table(PHONES, speaker="c")


def test_the_documented_tables_are_those_that_are_written():
    """A file's path is the folder in its section's heading, followed by the name in its row."""
    documented = set()
    for section in (WORKFLOW_DIR / "docs/outputs.md").read_text().split("\n## ")[1:]:
        heading = section.partition("\n")[0]
        folders = re.findall("`([^`]*/)`", heading) or [""]
        first_cells = " ".join(re.findall(r"^\| (`.*?) \|", section, re.MULTILINE))
        names = re.findall(r"`([^`]*\.tsv)`", f"{heading} {first_cells}")
        documented |= {os.path.normpath(folder + name) for folder in folders for name in names}

    written = set()
    for pattern in (pattern for analysis in ANALYSES for pattern in analysis.outputs.conditions):
        if pattern.endswith(".tsv") and not is_intermediate(pattern):
            for section, method in product(("speakers", "corpora"), ("dfs", "es")):
                written.add(filled(pattern, section=section, method=method))
    assert {re.sub("<.*?>", "*", path) for path in documented} == {re.sub("{.*?}", "*", path) for path in written}
