import re

import pytest

from artiscope import __version__
from artiscope.cli import main
from artiscope.resources import WORKFLOW_DIR


@pytest.mark.parametrize(
    ("arguments", "shown"), [(["--version"], __version__), (["--help"], "predict"), (["run", "--help"], "Snakemake")]
)
def test_help_and_version(capsys, arguments, shown):
    with pytest.raises(SystemExit) as stop:
        main(arguments)
    assert stop.value.code == 0
    assert shown in capsys.readouterr().out


def test_init_brings_the_files_that_the_config_names(tmp_path):
    main(["init", "--papers", str(tmp_path)])
    [corrections] = re.findall(r"corrections: (\S+)", (tmp_path / "config.yaml").read_text())
    assert (tmp_path / corrections).read_text().count("\tdrop\t") == 10


def test_init_never_overwrites(tmp_path):
    (tmp_path / "config.yaml").write_text("mine")
    with pytest.raises(SystemExit, match="exists already"):
        main(["init", "--papers", str(tmp_path)])
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_the_library_examples_print_what_the_docs_say(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    examples = re.findall(
        r"```python\n(.*?)```\n\n```text\n(.*?)```", (WORKFLOW_DIR / "docs/library.md").read_text(), re.DOTALL
    )
    assert len(examples) == 2
    for code, printed in examples:
        exec(code, {})
        assert capsys.readouterr().out == printed
