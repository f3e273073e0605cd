"""The whole workflow on the real corpora, against values from a separate implementation of both methods."""

import re

import numpy as np
import pytest
import yaml
from browser import open_report, opened
from running import snakemake, write_config

from artiscope.roles.lists import critical_lists
from artiscope.support.resources import WORKFLOW_DIR
from artiscope.tables import read_table


@pytest.fixture(scope="module")
def results(real_data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("real")
    speaker = {"name": "msak0", "source": str(real_data / "msak0_v1.1.tar.gz"), "preset": "mocha"}
    speaker["drift_correction"] = False  # as in the paper
    corpus = {"name": "timit-sample", "source": str(real_data / "timit.zip"), "preset": "timit"}
    corpus["test_speakers"] = ["dr1-fvmh0", "dr3-madc0", "dr5-ftlg0", "dr7-madd0"]
    corpus["calibration_speakers"] = ["dr2-marc0", "dr6-fapb0"]
    papers = yaml.safe_load((WORKFLOW_DIR / "config.papers.yaml").read_text())
    write_config(
        folder,
        {
            "speakers": [speaker | {"corrections": str(WORKFLOW_DIR / "data/corrections/msak0.tsv")}],
            "comparisons": [*papers["comparisons"], {"name": "time", "by": "order"}],
            "corpora": [corpus],
        },
    )
    snakemake(folder)
    return folder / "results"


def test_tokens_and_canonical_correlations(results):
    midpoints = read_table(results / "ema/msak0/midpoints.tsv")
    assert (len(midpoints), midpoints.phone.nunique()) == (13_695, 44)
    found = (
        read_table(results / "roles/msak0/2d/correlations.tsv").groupby(["articulator", "other"]).correlation.agg(list)
    )
    for pair, expected in {("LI", "TT"): [0.61, 0], ("TT", "TB"): [0.94, 0.52], ("TB", "TD"): [0.93, 0.75]}.items():
        assert found[pair] == pytest.approx(expected, rel=0.03)


@pytest.mark.parametrize(
    ("dimension", "method", "column", "expected"),
    [
        (1, "dfs", "critical_dimensions", {5: 0.59, 1.7: 1.84, 1: 2.66, 0.6: 3.66, 0.1: 7.0}),
        (1, "es", "critical_dimensions", {1.5: 1.75, 0.5: 3.61}),
        (2, "dfs", "critical_dimensions", {5: 1.45, 2.3: 3.18, 1: 5.05, 0.1: 12.1}),
        (1, "grand", "evaluation_divergence", {0: 96.8}),
        (2, "grand", "evaluation_divergence", {0: 87.7}),
        (1, "dfs", "evaluation_divergence", {1.7: 55.7}),
        (2, "dfs", "evaluation_divergence", {2.3: 41.2}),
    ],
)
def test_convergence(results, dimension, method, column, expected):
    table = read_table(results / f"roles/msak0/{dimension}d/convergence.tsv").fillna({"threshold": 0})
    found = table[table.method == method].set_index("threshold")[column]
    assert found[list(expected)].to_dict() == pytest.approx(expected, rel=0.03)


def test_roles_and_their_stability(results):
    roles = read_table(results / "roles/msak0/1d/dfs-1.7.tsv")
    expected = {"b": "ULy LLy", "p": "ULy LLy", "g": "TDy", "k": "TDy", "y": "TBy", "s": "TTy LIy TTx", "l": "TBy TTy"}
    lists = critical_lists(roles)
    assert lists[[*expected, "h", "@", "t"]].to_dict() == expected | {"h": "", "@": "", "t": ""}
    assert all("Vx" in lists[nasal] for nasal in ("m", "n", "ng"))
    b = roles[roles.phone == "b"].set_index("articulator")
    assert " ".join(b.index[b.role == "redundant"]) == "LIx TTx TBx TDx Vx"
    assert b.divergence["ULy"] == pytest.approx(15.4, rel=0.03)
    frequency = read_table(results / "roles/msak0/1d/stability-1.7.tsv").set_index(["phone", "articulator"]).frequency
    assert min(frequency["b", "ULy"], frequency["k", "TDy"]) >= 0.9


def test_the_papers_tongue_tip_for_t_and_d_appears_before_vowels(results):
    roles = read_table(results / "comparisons/onset/roles.tsv").query("dimension == 1 and articulator == 'TTy'")
    rows = roles.set_index(["phone", "level"]).loc[[(phone, level) for phone in "td" for level in ("vowel", "other")]]
    assert list(rows.role == "critical") == [True, False, True, False]
    assert list(rows.divergence) == pytest.approx([10.1, 0.4, 8.9, 1.0], abs=0.1)
    assert list(rows.tokens[:2]) == [468, 408]


def test_the_slope_over_the_session_is_the_drift_and_is_confounded(results):
    differences = read_table(results / "comparisons/time/differences.tsv")
    assert differences.confounded.all()
    tokens = read_table(results / "summary/tokens.tsv")
    slopes = differences.query("channel == 'TDy' and measure == 'position' and n > 400").set_index("phone")
    plain = [
        np.polyfit(*tokens.loc[tokens.phone == phone, ["order", "TDy"]].to_numpy().T, 1)[0] for phone in slopes.index
    ]
    assert (len(slopes) > 5, slopes.significant.all()) == (True, True)
    assert slopes.difference.mean() == pytest.approx(np.mean(plain), rel=0.05)


def test_coarticulation(results):
    table = read_table(results / "roles/msak0/coarticulation.tsv").set_index(["phone", "channel"])
    expected = {
        ("m", "LLy"): [0.10, 0.09, 0.36],
        ("m", "TDy"): [0.63, 0.67, 0.83],
        ("s", "TTy"): [0.02, 0.07, 0.24],
        ("sh", "TTy"): [0.02, -0.09, 0.34],
        ("k", "TBy"): [0.16, 0.54, 0.79],
    }
    for cell, values in expected.items():
        assert list(table.loc[cell, ["carryover", "anticipation", "spread_ratio"]]) == pytest.approx(values, abs=0.015)


def test_time_and_sensitivity(results):
    folder = results / "roles/msak0/1d"
    critical = read_table(folder / "points-1.7.tsv").query("role == 'critical'")
    assert list(critical.groupby("point").size() / 44) == pytest.approx([0.86, 1.68, 1.84, 1.73, 0.73], abs=0.01)
    active = read_table(folder / "activations-1.7.tsv").set_index(["phone", "articulator"])
    assert active.loc[[("k", "TDy"), ("ng", "TDy")], ["start", "end"]].to_numpy().tolist() == [
        [-0.07, 0.04],
        [-0.06, 0.07],
    ]
    assert list(active.peak[[("s", "TTy"), ("s", "LIy")]]) == [0, 0.02]
    assert len(read_table(folder / "sensitivity-1.7.tsv").query("change == 'filter 10 Hz' and not same")) == 2
    assert read_table(folder / "split_half-1.7.tsv").same_set[0] == pytest.approx(63, abs=5)


@pytest.mark.parametrize(
    ("system", "protocol", "accuracies", "balanced"),
    [
        ("majority", "paper", (34.2, 64.5, 61.2), (33.3, 33.3, 20.0)),
        ("baseline", "paper", (60.5, 61.9, 65.6), (59.4, 44.1, 48.8)),
        ("baseline_restricted", "paper", (70.3, 71.8, 77.4), (68.8, 53.8, 55.1)),
        ("extr", "paper", (65.9, 65.1, 55.6), (66.0, 56.9, 31.6)),
        ("regr", "paper", (67.2, 64.6, 60.4), (67.6, 55.1, 37.0)),
        ("extr", "held_out", (65.1, 76.5, 65.0), (65.5, 51.1, 28.4)),
        ("regr", "held_out", (68.7, 74.8, 65.2), (68.5, 50.3, 30.5)),
    ],
)
def test_continuum_accuracies(results, system, protocol, accuracies, balanced):
    table = (
        read_table(results / "continuum/timit-sample/accuracy.tsv")
        .set_index(["system", "protocol", "value", "feature"])
        .sort_index()
    )
    for value, expected in (("no_nil", accuracies), ("balanced", balanced)):
        rows = table.loc[system, protocol, value].loc[["high-low", "fr-back", "place"]]
        assert list(rows.frames) == [3601, 3601, 4620]
        # The reference values are of audio at its own level.
        assert list(rows.accuracy) == pytest.approx(expected, abs=2)


def test_only_the_sa_sentences_are_left_out_of_the_timit_sample(results):
    excluded = read_table(results / "continuum/timit-sample/excluded.tsv")
    assert excluded.utterance.str.split("/").str[1].value_counts().to_dict() == {"sa1": 16, "sa2": 16}
    speakers = read_table(results / "continuum/timit-sample/speakers.tsv")
    assert (speakers.utterances.sum(), speakers.query("set == 'training'").frames.sum()) == (128, 24_053)


def test_the_report_compares_with_the_publications(results):
    published = read_table(results / "summary/published.tsv")
    assert (published.measured != "").all()
    assert published.query("item == 'b ULy'")[["published", "measured"]].to_numpy().tolist() == [["9.1", "15.4"]]
    text = open_report(results / "report.html")
    assert text.count("Comparison with the publication") == 2
    assert "out of step" not in text
    assert "too few test speakers" in text
    assert "cannot be told from the sensors' drift" in text


def test_t_is_two_things_and_the_page_is_small_and_prints_short(results):
    kinds = read_table(results / "phones/msak0/kinds.tsv").query("phone == 't'").iloc[0]
    assert (kinds.channel, kinds.context, kinds.value) == ("TTy", "next_class", "vowel")
    assert (kinds.share, kinds.sd, kinds.other_sd) == pytest.approx((0.83, 1.4, 5.1), rel=0.05)
    assert (results / "report.html").stat().st_size < 4e6
    flagged = read_table(results / "ema/msak0/quality.tsv").query("action == 'flag'").utterance.nunique()
    excluded = len(read_table(results / "ema/msak0/excluded.tsv"))
    with opened(results / "report.html") as page:
        opening = page.inner_text("section:has(#What-needs-attention)")
        assert f"{flagged} recordings flagged but used: some phones are unusually long or short" in opening
        assert f"{excluded} recordings were left out by the corrections" in opening
        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = false)")
        # The limit is for the papers' own analyses. Each comparison adds two pages.
        page.locator("section:has(h2[id^=Comparison])").evaluate_all("all => all.forEach(each => each.remove())")
        assert 10 < len(re.findall(rb"/Type /Page\b", page.pdf(format="A4"))) <= 20
