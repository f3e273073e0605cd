import re
from pathlib import Path
from typing import get_args

import pytest
import yaml
from pydantic import BaseModel

from artiscope.config import Config
from artiscope.continuum.plan import features_by_corpus, fit_parameters, grid_points
from artiscope.errors import ArtiscopeError
from artiscope.papers.analysis import published_subjects
from artiscope.sources.plan import Sources
from artiscope.studies.comparisons.settings import Comparison
from artiscope.support.resources import WORKFLOW_DIR
from artiscope.workflow.loading import load_config
from artiscope.workflow.plan import Study

SPEAKER = "speakers:\n- name: a\n  source: demo:speaker-1\n"
CORPUS = "corpora:\n- name: c\n  source: demo:voices\n  preset: arpabet\n"


def load(tmp_path, text):
    (path := tmp_path / "study.yaml").write_text(text)
    return load_config(yaml.safe_load(text), [path])


def keys(model=Config):
    found = {field.serialization_alias or name for name, field in model.model_fields.items()}
    for field in model.model_fields.values():
        for inner in (field.annotation, *get_args(field.annotation)):
            if isinstance(inner, type) and issubclass(inner, BaseModel):
                found |= keys(inner)
    return found


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SPEAKER + "roles: {treshold: [1]}", "unknown key `roles.treshold`. Did you mean 'thresholds'?"),
        (SPEAKER.replace("speakers", "Speakers"), "Did you mean 'speakers'?"),
        (SPEAKER.replace("source", "sorce"), "unknown key `speakers[0].sorce`. Did you mean 'source'?"),
        (SPEAKER + "  bite_plane: {degree: 3}", "Did you mean 'degrees'?"),
        (SPEAKER + "continuum: {features: {place: {regr: {gama: 1}}}}", "Did you mean 'gamma'?"),
        (SPEAKER + "  preset: moca", "Did you mean 'mocha'?"),
        (SPEAKER.replace("demo:speaker-1", "nowhere"), "`speakers[0].source`: nowhere does not exist"),
        (SPEAKER.replace("demo:speaker-1", "."), "contains the results folder"),
        (SPEAKER + "roles: {thresholds: [0.05]}", "dependence threshold"),
        (SPEAKER + "roles:\n  thresholds: 1,7", "decimal point"),
        (SPEAKER + "  phone_map: {on: a}", "in quotes"),
        (SPEAKER + "  axes: {x: up, y: down}", "one axis must run forward"),
        (SPEAKER.replace("name: a", "name: ../a"), "names become folders"),
        (SPEAKER + "  files: {include: [0010]}", "zeros of 0010"),
        (SPEAKER + SPEAKER, "line 4 gives `speakers` a second time"),
        (SPEAKER + "- {name: A, source: 'demo:speaker-2'}", "used twice"),
        (CORPUS.replace("  preset: arpabet\n", ""), "or a `preset`"),
        (SPEAKER + "every_speaker: {prset: mocha}", "unknown key `every_speaker.prset`. Did you mean 'preset'?"),
        (SPEAKER + "every_speakers: {}", "Did you mean 'every_speaker'?"),
        (SPEAKER + "every_speaker: [{preset: mocha}]", "without a leading dash"),
        (SPEAKER + "  derived: {LA: {distance: [UL]}}", "two different sensors"),
        (SPEAKER + "  derived: {lip gap: {column: a}}", "one word"),
        (SPEAKER + "  metadata: none.csv", "`speakers[0].metadata`: none.csv does not exist"),
        (SPEAKER + "comparisons: [{name: a, by: b, level: [c]}]", "Did you mean 'levels'?"),
        (CORPUS + "comparisons: [{name: a, by: b, corpus: cc}]", "not among the `corpora`. Did you mean 'c'?"),
        (CORPUS + "comparisons: [{name: a, by: b, measures: sti}]", "needs whole tracks"),
        (CORPUS + "  scored_by: c", "Set `train: false` for `scored_by`"),
        ("corpora: [{name: c, source: .}]", "To measure the vowels and train nothing, set `train: false`"),
        (CORPUS + "  front_end: whisper", "use mfcc, whisper-base, wav2vec2-base"),
        (SPEAKER + "  scored_by: cc\n" + CORPUS, "'cc', which is no trained corpus and no folder. Did you mean 'c'?"),
        (SPEAKER + "  align: german", "only english can be aligned here. For another language, make TextGrids"),
        (SPEAKER + "analyses: [role]", "`analyses[0]` is 'role': there is no such analysis. Did you mean 'roles'?"),
        (SPEAKER + "analyses: [comparisons]", "built whenever the config has them"),
        ("seed: 1", "nothing to analyse"),
    ],
    ids=lambda value: value[-20:],
)
def test_errors_name_the_file_and_the_fix(tmp_path, text, message):
    with pytest.raises(ArtiscopeError, match=f"study.yaml: .*{re.escape(message)}") as error:
        load(tmp_path, text)
    assert "\n" not in str(error.value)


def test_presets_are_overridden_key_by_key(tmp_path):
    speaker = load(
        tmp_path, SPEAKER + "  preset: HASKINS\n  sensors: [TD, ML]\n  units: CM\nroles:\ncorpora:"
    ).speakers[0]
    assert (speaker.sensors, speaker.units, speaker.spelling) == ({"TD": "TR", "ML": "ML"}, 10, "arpabet")


def test_each_front_end_has_its_own_parameters_under_the_users(tmp_path):
    config = load(tmp_path, CORPUS + "  front_end: Whisper-Base\ncontinuum: {features: {place: {regr: {c: 2}}}}")
    assert config.continuum.features["place"].matched == ["bilabial", "alveolar"]
    assert config.continuum.parameters("place", "regr", None) == {"gamma": 0.01, "c": 2, "epsilon": 0.5}
    assert fit_parameters(config, "c", "place", "regr") == {"gamma": "auto", "c": 2, "epsilon": 0.1}


def test_labels_that_a_run_may_rewrite_are_refused(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "results/labels/a").mkdir(parents=True)
    with pytest.raises(ArtiscopeError, match="Copy it out"):
        load(tmp_path, SPEAKER + "  labels: results/labels/a")


def test_every_speaker_lies_between_the_preset_and_the_entry(tmp_path):
    shared = "every_speaker: {preset: mocha, units: cm, label_offset: 1, attributes: {site: x, group: y}}\n"
    speaker = load(tmp_path, shared + SPEAKER + "  label_offset: 2\n  attributes: {group: no}").speakers[0]
    assert (speaker.phones, speaker.units, speaker.label_offset) == ("mocha", 10, 2)
    assert speaker.attributes == {"site": "x", "group": "false"}


def test_a_feature_table_may_define_other_continuums(tmp_path):
    (tmp_path / "f.csv").write_text("Phone;Rounding\niy;Spread\nuw;round\ns;\n")
    corpus = CORPUS + f"  feature_table: {tmp_path / 'f.csv'}\n"
    assert features_by_corpus(
        load(tmp_path, corpus + "continuum: {features: {rounding: {values: [spread, round]}}}")
    ) == {"c": ["rounding"]}
    with pytest.raises(ArtiscopeError, match=re.escape("continuum.features.rounding.values")):
        Study(load(tmp_path, corpus))
    with pytest.raises(ArtiscopeError, match="unknown values round"):
        Study(load(tmp_path, corpus + "continuum: {features: {rounding: {values: [spread, rounded]}}}"))


def test_remarks_in_a_feature_table_are_skipped_but_misspelt_features_are_not(tmp_path):
    corpus = CORPUS + f"  feature_table: {tmp_path / 'f.csv'}\n"
    (tmp_path / "f.csv").write_text("phone,High_Low,remarks\niy,high,checked\n")
    assert features_by_corpus(load(tmp_path, corpus)) == {"c": ["high-low"]}
    (tmp_path / "f.csv").write_text("phone,hi_low,place\niy,high,nil\n")
    with pytest.raises(ArtiscopeError, match="Did you mean 'high-low'"):
        Study(load(tmp_path, corpus))


@pytest.mark.parametrize("given", ["group", ["group"], {"group": None}])
def test_an_interaction_may_name_just_its_column(given):
    assert Comparison(name="both", by="style", interaction=given).interaction == {"group": {}}


@pytest.mark.parametrize("keys", ["where: {next: {nott: r}}", "interaction: {group: {a: {nott: p}, b: p}}"])
def test_a_misspelt_condition_gets_the_right_key(tmp_path, keys):
    with pytest.raises(ArtiscopeError, match="Did you mean 'not'"):
        load(tmp_path, CORPUS + f"comparisons: [{{name: n, by: style, {keys}}}]")


def test_the_grid_has_one_point_for_each_combination(tmp_path):
    config = load(tmp_path, CORPUS + "continuum: {grid: {c: [1, 10], epsilon: [0.1, 0.2]}}")
    assert list(grid_points(config, "c", "place", "extr").values()) == [
        {"gamma": 0.01, "c": 1},
        {"gamma": 0.01, "c": 10},
    ]
    assert len(grid_points(config, "c", "place", "regr")) == 4


def test_the_reference_lists_exactly_the_keys_of_the_model():
    rows = re.findall(
        r"^\| (`.*?) \|", (WORKFLOW_DIR / "docs/configuration.md").read_text().split("## Presets")[0], re.MULTILINE
    )
    assert {part for row in rows for key in re.findall("`(.*?)`", row) for part in key.split(".")} == keys() | {
        "every_speaker"
    }


def test_the_demo_config_shows_every_key_with_its_default():
    text = (WORKFLOW_DIR / "config.yaml").read_text()
    assert not [key for key in keys() if not re.search(rf"\b{key}:", text)]
    entries = {"speakers": [], "comparisons": [], "corpora": []}
    assert load_config(yaml.safe_load(text)).model_copy(update=entries) == Config()


def test_the_papers_config_is_valid(monkeypatch):
    monkeypatch.chdir(WORKFLOW_DIR)
    config = load_config(yaml.safe_load((WORKFLOW_DIR / "config.papers.yaml").read_text()))
    assert list(published_subjects(config.entries).values()) == ["msak0", "fsew0", "timit"]


def test_sources_are_told_apart_by_what_they_are_and_not_by_their_spelling(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder in ("one", "two"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "data.zip").touch()
    spellings = ["one/data.zip", str(tmp_path / "two/../one/data.zip"), "two/data.zip", "one", "one/"]
    config = load_config({"speakers": [{"name": f"s{n}", "source": each} for n, each in enumerate(spellings)]})
    sources = Sources(config.entries)
    names = [Path(sources.result_of(entry)).name for entry in config.entries]
    assert names == ["data-zip", "data-zip", "data-zip-s2", "s3", "s4"]


@pytest.mark.parametrize(
    "line",
    [
        "source: ftp://me:hunter2@host.example/a.zip",
        "source: 'https://host.example/a.zip'\n  labels: https://host.example/labels?token=hunter2",
        "source: 'https://host.example/a.zip'\n  sha256: https://me:hunter2@host.example/a.sha256",
        "source: 'https://host.example/a.zip'\n  https://me:hunter2@host.example/a.zip: 1",
    ],
)
def test_no_message_shows_a_secret(tmp_path, line):
    with pytest.raises(ArtiscopeError, match=r"host\.example") as error:
        load(tmp_path, SPEAKER.replace("source: demo:speaker-1", line))
    assert "hunter2" not in str(error.value)


def test_analyses_may_be_written_as_words(tmp_path):
    assert load(tmp_path, SPEAKER + "analyses: [Time course, ROLES]").analyses == ["time_course", "roles"]
    assert load(tmp_path, SPEAKER + "analyses:").analyses == Config().analyses
