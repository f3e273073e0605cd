"""The demo, run once as a user would run it."""

import re
import shutil

import numpy as np
import pandas as pd
import pytest
import soundfile
import yaml
from browser import links_to_nowhere, open_report, opened
from in_process import build
from praatio import textgrid
from running import copy_of_the_workflow, memory_of_jobs, out_of_date, planned, snakemake, write_config
from scipy.signal import resample
from writers import textgrid as make_textgrid

from artiscope.alignment import analysis as alignment
from artiscope.analyses import ANALYSES, built_analyses
from artiscope.cli import main
from artiscope.continuum.scoring import Continuums
from artiscope.continuum.vowels.tongue_check import acoustic_tokens, tongue_check
from artiscope.corpus.settings import ClockSettings
from artiscope.demo.articulation import (
    BACKNESS_CHANNEL,
    CASUAL_CHANNEL,
    CASUAL_MM,
    CASUAL_PHONE,
    FAULTY_UTTERANCE,
    HEIGHT_CHANNEL,
    REST,
    planted_roles,
)
from artiscope.studies.tokens.table import read_token_table
from artiscope.support.resources import WORKFLOW_DIR
from artiscope.tables import read_table
from artiscope.workflow.loading import load_config

CORPUS = "results/continuum/synthetic-voices"
SUMMARIES = ["find_level_roles", "compare_speakers", "plot_agreement", "plot_comparison", "write_report"]


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    main(["init", str(folder)])
    (folder / "printed.txt").write_text(snakemake(folder))
    return folder


def out_of_date_after(demo, change):
    config = yaml.safe_load((demo / "config.yaml").read_text())
    change(config)
    (demo / "changed.yaml").write_text(yaml.safe_dump(config, sort_keys=False))
    return out_of_date(demo, "changed.yaml")


@pytest.mark.parametrize(("speaker", "number"), [("synthetic-a", 1), ("synthetic-b", 2)])
@pytest.mark.parametrize("search", ["dfs", "es"])
@pytest.mark.parametrize("dimension", [1, 2])
def test_the_planted_roles_are_recovered(demo, speaker, number, search, dimension):
    critical = read_table(demo / f"results/roles/{speaker}/{dimension}d/{search}-1.7.tsv").query("role == 'critical'")
    words = {("x", -1): "forward", ("x", 1): "backward", ("y", -1): "down", ("y", 1): "up"}
    planted = {
        (phone, channel if dimension == 1 else channel[:-1]): words[channel[-1], sign]
        for phone, channels in planted_roles(number).items()
        for channel, sign in channels.items()
    }
    found = critical.set_index(["phone", "articulator"]).direction.to_dict()
    assert found.keys() == planted.keys()
    assert all(planted[key] in found[key] for key in planted)


def test_the_planted_fault_is_excluded(demo):
    assert list(read_table(demo / "results/ema/synthetic-a/excluded.tsv").utterance) == [
        f"synthetic_{FAULTY_UTTERANCE:03}"
    ]


def test_the_planted_difference_is_found_and_no_other(demo):
    differences = read_table(demo / "results/comparisons/style/differences.tsv")
    found = differences[differences.significant]
    cell = ["casual", "clear", CASUAL_PHONE, CASUAL_CHANNEL, "position"]
    assert found.iloc[:, :6].to_numpy().tolist() == [["synthetic-a", *cell], ["synthetic-b", *cell]]
    assert ((found.low < -CASUAL_MM) & (found.high > -CASUAL_MM)).all()
    assert not differences.confounded.any()
    assert differences.query("speaker == ''").p_corrected.isna().all()


def test_a_changed_comparison_runs_only_its_jobs(demo):
    jobs = out_of_date_after(demo, lambda config: config["comparisons"][0].update(levels=["clear", "casual"]))
    assert jobs == {"compare_levels/style", "find_level_roles/style", "plot_comparison/style", "write_report/all"}


def test_scores_follow_the_tongue(demo):
    for _, rows in read_table(demo / CORPUS / "scores.tsv").query("feature != 'place'").groupby(["feature", "system"]):
        assert rows["median"].is_monotonic_increasing
    accuracy = read_table(demo / CORPUS / "accuracy.tsv").query("value == 'no_nil' and protocol == 'held_out'")
    by_system = accuracy.pivot(index="feature", columns="system", values="accuracy")
    assert (by_system.regr > by_system.majority + 15).all()
    assert ((accuracy.low <= accuracy.accuracy + 1e-9) & (accuracy.accuracy <= accuracy.high + 1e-9)).all()


def test_the_run_prints_little_and_ends_with_the_report(demo):
    lines = (demo / "printed.txt").read_text().splitlines()
    assert lines[-1] == "Report: results/report.html"
    # On a busy machine, a slow job shows its own progress too.
    kinds = (
        "Using|Assuming|Running|(.+: )?[0-9]+ of|Comparison|All speakers|Audio corpus|Synthetic|Warning|Full log|Report"
    )
    assert not [line for line in lines if not re.match(kinds, line)]
    assert any(line.startswith("Comparison style: In [k], the tongue dorsum is lower") for line in lines)
    assert len(lines) <= 60


def test_a_second_run_does_nothing(demo):
    assert "Nothing to be done" in snakemake(demo)


@pytest.mark.slow
def test_a_deleted_model_or_figure_is_rebuilt(demo, tmp_path):
    copy = shutil.copytree(demo, tmp_path / "copy")
    (copy / CORPUS / "place/extr.model").unlink()
    (copy / "results/figures/ema/synthetic-b/drift.pdf").unlink()
    jobs = {job for job in planned(copy) if job.startswith(("train", "plot_speaker"))}
    assert jobs == {"train_system/synthetic-voices/place-extr", "plot_speaker/synthetic-b"}


@pytest.mark.slow
def test_the_manuals_example_of_a_new_analysis_runs(tmp_path):
    workflow = copy_of_the_workflow(tmp_path / "workflow")
    page = (WORKFLOW_DIR / "docs/architecture.md").read_text()
    files = re.findall(r"```python\n# (\S+)\n(.*?)```", page, re.DOTALL)
    assert len(files) == 7
    for name, text in files:
        (workflow / name).parent.mkdir(exist_ok=True)
        (workflow / name).write_text(text)
    for name, line, before in [
        (
            "src/artiscope/analyses.py",
            "from artiscope.studies.durations import analysis as durations",
            "from artiscope.support",
        ),
        ("src/artiscope/analyses.py", "durations.ANALYSIS,", "continuum.ANALYSIS,"),
        ("Snakefile", 'include: "rules/durations.smk"', 'include: "rules/continuum.smk"'),
    ]:
        assert f"`{line}`" in page
        (workflow / name).write_text((workflow / name).read_text().replace(before, f"{line}\n{before}"))
    study = tmp_path / "study"
    study.mkdir()
    speaker = {"name": "synthetic-a", "source": "demo:speaker-1", "preset": "mocha"}
    write_config(study, {"analyses": [], "speakers": [speaker], "roles": {"min_tokens": 4}})
    snakemake(study, workflow=workflow)

    tokens = read_table(study / "results/summary/tokens.tsv").query("speaker == 'synthetic-a' and phone == 'k'")
    medians = read_table(study / "results/durations/synthetic-a.tsv").set_index("phone")["median"]
    assert medians["k"] == pytest.approx(tokens.duration.median())
    page = (study / "results/report.html").read_text()
    assert "figures/durations/synthetic-a/durations.pdf" in page
    assert "phones with at least 4 tokens" in page


@pytest.mark.slow
def test_snakemakes_own_report_refuses_results_of_other_settings(demo):
    out_of_date_after(demo, lambda config: config["roles"].update(min_tokens=20))
    printed = snakemake(demo, "--configfile", "changed.yaml", "--report", "stale.html", succeeds=False)
    assert "Run the workflow first" in printed


def test_a_new_threshold_runs_only_its_jobs_and_the_summaries(demo):
    jobs = out_of_date_after(demo, lambda config: config["roles"]["thresholds"].append(1))
    others = {job.split("/")[0] for job in jobs if not job.endswith(("-1.0", "/1.0"))}
    assert others == {"compare_searches", "plot_searches", *SUMMARIES}


def test_a_new_speaker_runs_only_its_jobs_and_the_summaries(demo):
    speaker = {"name": "third", "source": "demo:speaker-3", "preset": "mocha"}
    jobs = out_of_date_after(demo, lambda config: config["speakers"].append(speaker))
    others = {job.split("/")[0] for job in jobs if "third" not in job and "speaker-3" not in job}
    assert others == {"gather_tokens", "compare_levels", "compare_publications", *SUMMARIES}


def test_a_new_parameter_retrains_only_its_model(demo):
    jobs = out_of_date_after(demo, lambda config: config["continuum"].update(features={"place": {"extr": {"c": 1}}}))
    assert [job for job in jobs if job.startswith("train")] == ["train_system/synthetic-voices/place-extr"]


def test_the_report_opens_cleanly_and_says_that_it_is_synthetic(demo):
    text = open_report(demo / "results/report.html")
    assert "synthetic-a, synthetic-b, synthetic-voices: Synthetic data" in text
    assert "The lips come together for [b m]." in text
    assert "No articulator is critical for [h ɪ ə]." in text
    assert not re.search("DFS|divergence", text[: text.index("A token is")])
    assert "In [k], the tongue dorsum is lower (TDy) in casual than in clear: synthetic-a -1." in text
    assert text.index("In each speaker.") < text.index("Across speakers.")
    assert "Wrench" not in text
    assert re.search(r"In 5 test speakers.* high-low .*F1 alone, normalised for each speaker, gets \d+%", text)
    assert "That takes 6 speakers" in text
    assert "Comparison with the publication" not in text
    figures = demo / "results/figures"
    assert {path.with_suffix("") for path in figures.rglob("*.png")} == {
        p.with_suffix("") for p in figures.rglob("*.pdf")
    }


def test_the_first_screen_has_each_planted_finding(demo):
    planted = ["In [k], the tongue dorsum is lower", "the velum opens earlier", "the plateau of the velum is longer"]
    with opened(demo / "results/report.html") as page:
        page.set_viewport_size({"width": 1280, "height": 800})
        for text in [*planted, "tongue tip is critical for [d n s]", "the continuums are right"]:
            box = page.get_by_text(text).first.bounding_box()
            assert box["y"] + box["height"] < 800, text
        assert page.locator(".headline img").count() == 4
        assert not links_to_nowhere(page)
        assert "`" not in page.inner_text("body")


def test_the_slider_moves_the_chart_and_a_phone_opens_its_view(demo):
    with opened(demo / "results/report.html", "#phone/synthetic-a/k") as page:
        view = page.locator(".phone:visible")
        assert "the tongue dorsum (TDy" in view.locator(".critical:visible").inner_text()
        assert view.locator("svg").count() == 4
        critical = page.locator(".chart:visible").last.locator("td[data-role=critical]")
        at_first = critical.count()
        page.locator(".controls:visible").first.get_by_role("slider", name="Threshold").fill("0")
        assert critical.count() > at_first > 0


def test_the_demo_has_every_analysis_and_no_job_passes_the_memory_that_it_asks_for(demo):
    config = load_config(yaml.safe_load((demo / "config.yaml").read_text()))
    # The demo's labels need no aligner, which has tests of its own.
    assert set(ANALYSES) - set(built_analyses(config)) == {alignment.ANALYSIS}
    memory = memory_of_jobs(demo / "results")
    assert len(memory) > 80
    assert not {job: (used, asked) for job, (used, asked) in memory.items() if used > asked}


@pytest.mark.slow
def test_snakemakes_own_report(demo):
    snakemake(demo, "--report", "snakemake.html")
    assert "roles.png" in (demo / "snakemake.html").read_text()


def test_predict_agrees_with_the_evaluation(demo, tmp_path):
    audio = [str(path) for n in range(8, 13) for path in demo.glob(f"results/sources/*/*/files/voice{n:02}/*.wav")]
    command = ["predict", str(demo / CORPUS), *audio, "--output", str(tmp_path)]
    main(command)
    table = pd.concat(map(read_table, tmp_path.glob("*/*.tsv"))).query("feature == 'high-low'")
    assert table.notna().all(axis=None)
    table = table[table.baseline != "nil"]
    confusion = read_table(demo / CORPUS / "confusion.tsv").query("feature == 'high-low' and protocol == 'balanced'")
    evaluated = confusion.query("system == 'regr'").groupby("predicted").frames.sum()
    assert table.regr_class.value_counts().to_dict() == pytest.approx(evaluated.to_dict(), rel=0.1)

    one = read_table(tmp_path / "voice08/synthetic1.tsv").query("feature == 'high-low'").dropna()
    grid = textgrid.openTextgrid(str(tmp_path / "voice08/synthetic1.TextGrid"), includeEmptyIntervals=False)
    assert [float(label) for _, label in grid.getTier("high-low extr_score").entries] == pytest.approx(
        list(one.extr_score), abs=1e-3
    )
    with pytest.raises(SystemExit, match="exists already"):
        main(command)

    in_workflow = read_table(demo / CORPUS / "tokens.tsv").query("set == 'test'")
    tokens = read_table(tmp_path / "tokens.tsv").sort_values(["utterance", "start"], ignore_index=True)
    shared = tokens.columns.intersection(in_workflow.columns)
    # Normalised formants are relative to the other speakers, who differ.
    shared = [name for name in shared if not name.endswith("_normalised")]
    pd.testing.assert_frame_equal(tokens[shared], in_workflow[shared].reset_index(drop=True), atol=1e-3)
    assert (tmp_path / "vowel-space.pdf").exists()


def predicted(demo, folder, samples, rate=16000, *options):
    soundfile.write(folder / "new.wav", samples, rate, "FLOAT")
    main(["predict", str(demo / CORPUS), str(folder / "new.wav"), "--output", str(folder / "out"), "--force", *options])
    return read_table(folder / "out/new.tsv")


@pytest.fixture(scope="module")
def voice(demo):
    return next(demo.glob("results/sources/*/*/files/voice08/synthetic1.wav"))


def test_scores_depend_on_neither_level_nor_rate(demo, voice, tmp_path):
    samples, _ = soundfile.read(voice)
    loud, quiet = (predicted(demo, tmp_path, gain * samples) for gain in (1, 10 ** (-30 / 20)))
    pd.testing.assert_frame_equal(loud, quiet, atol=1e-3)
    faster = predicted(demo, tmp_path, resample(samples, 3 * len(samples)), 48000)
    assert (faster.regr_class == loud.regr_class).mean() > 0.9


@pytest.mark.parametrize("rate", [8000, 16000, 48000])
def test_narrow_audio_is_refused_at_any_rate(demo, voice, tmp_path, rate):
    samples, _ = soundfile.read(voice)
    with pytest.raises(SystemExit, match=r"new\.wav: its sound reaches only 4000 Hz"):
        predicted(demo, tmp_path, resample(resample(samples, len(samples) // 2), len(samples) * rate // 16000), rate)
    assert not (tmp_path / "out").exists()


def test_predict_adds_to_its_tokens_and_never_replaces_labels(demo, voice, tmp_path):
    for name in ("one", "two", "one"):
        shutil.copy(voice, tmp_path / f"{name}.wav")
        (tmp_path / f"{name}.TextGrid").write_text(make_textgrid([("phones", [(0, 1, "a"), (1, 1.9, "t")])]))
        command = ["predict", str(demo / CORPUS), str(tmp_path / f"{name}.wav"), "--force", "--output"]
        main([*command, str(tmp_path / "out")])
    tokens = read_table(tmp_path / "out/tokens.tsv")
    assert (list(tokens.utterance), list(tokens.f1.notna())) == (["two", "two", "one", "one"], [True, False] * 2)
    with pytest.raises(SystemExit, match="belongs to the recording, and would be lost"):
        main([*command, str(tmp_path)])


def test_the_tongue_check_finds_the_planted_relation(demo):
    check = read_table(demo / "results/ema/synthetic-a/tongue_check.tsv").set_index(["measure", "channel"])
    expected = {
        "high-low_regr_score": HEIGHT_CHANNEL,
        "f1": HEIGHT_CHANNEL,
        "fr-back_regr_score": BACKNESS_CHANNEL,
        "f2": BACKNESS_CHANNEL,
    }
    for measure, channel in expected.items():
        sign = 1 if measure.endswith("score") else -1
        assert (sign * check.correlation[measure]).idxmax() == channel
        assert (sign * check.loc[(measure, channel), ["correlation", "within_phone"]] > 0.85).all()
        assert (sign * check.loc[(measure, channel), ["low", "high"]] > 0.85).all()


@pytest.mark.slow
def test_the_tongue_check_finds_none_in_shuffled_audio(demo):
    utterances = read_table(demo / "results/corpus/speakers/synthetic-a/utterances.tsv")
    tokens = read_token_table(demo / "results/ema/synthetic-a/work/tokens.tsv")
    continuums = Continuums.load(sorted((demo / CORPUS).glob("*/regr.model")))
    root = next(demo.glob("results/sources/*/*speaker-1*/files"))
    shuffled = utterances.assign(audio=np.roll(utterances.audio, 1))
    acoustics = acoustic_tokens(root, shuffled, tokens, continuums, ClockSettings(), None)
    check = tongue_check(tokens, acoustics, tokens[list(REST)].astype(float), continuums, 0)
    assert len(check) == 5 * 14
    assert ((check.low < 0) & (check.high > 0)).all()


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        ("regr.model", "gamma 0.01", "gamma 0.02", "not the model"),
        ("regr.json", '"format_version": 2', '"format_version": 3', "newer artiscope"),
        ("regr.json", '"cuts"', '"cut"', "damaged"),
    ],
)
def test_predict_refuses_altered_models(demo, tmp_path, file, old, new, cause):
    path = shutil.copytree(demo / CORPUS / "high-low", tmp_path / "high-low") / file
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(SystemExit, match=cause):
        main(["predict", str(tmp_path), "any.wav", "--output", str(tmp_path / "out")])


@pytest.mark.slow
def test_a_folder_of_models_scores_a_speaker_as_their_corpus_does(demo, tmp_path):
    copy = shutil.copytree(demo, tmp_path / "copy")
    shutil.copytree(demo / CORPUS, copy / "models", ignore=shutil.ignore_patterns("work"))
    config = copy / "config.yaml"
    config.write_text(config.read_text().replace("scored_by: synthetic-voices", "scored_by: models"))
    table = "results/ema/synthetic-a/tongue_check.tsv"
    build(copy, table)
    assert "models/place/regr.model" in "".join(path.read_text() for path in copy.rglob("check_tongue/*.json"))
    ours, theirs = (read_table(each / table).set_index(["measure", "channel"]).sort_index() for each in (copy, demo))
    pd.testing.assert_frame_equal(ours, theirs)
