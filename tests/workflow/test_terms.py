"""Every kind of term, from eight synthetic speakers' files to the report. The styles are in counterbalanced blocks."""

import pytest
from browser import open_report
from mixed_models import lmer_fits, run_r
from running import snakemake, write_config
from writers import SENSORS, write_speaker

from artiscope.tables import read_table

pytestmark = pytest.mark.slow
TAKES = 40
PLANTED_MM = -3
COMPARISONS = [
    {"name": "blocks", "by": "style", "levels": ["loud", "usual"], "measures": ["position"], "pool": True},
    {"name": "groups", "by": "style", "interaction": "group", "adjust_for": ["duration"], "channels": ["TT"]},
    {
        "name": "severity",
        "by": "severity",
        "measures": ["position", "duration"],
        "over_time": True,
        "channels": ["TTy"],
    },
    {
        "name": "length",
        "by": "duration",
        "where": {"duration": {"min": 0.09}, "next": {"not": "a"}},
        "scale": "speaker",
    },
    {"name": "phones", "by": "phone", "levels": ["t", "a"], "sampling_point": 0.4, "over_time": True},
]


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("terms")
    rows = ["speaker,utterance,order,style"]
    speakers = []
    for speaker in range(8):
        loud = range(1, TAKES // 2 + 1) if speaker % 2 else range(TAKES // 2 + 1, TAKES + 1)

        def lowered(number, times, positions, segments, loud=loud):
            positions[:, SENSORS.index("LL"), 1] += PLANTED_MM * (number in loud)
            return times, positions, segments

        write_speaker(folder / f"s{speaker}", TAKES, edit=lowered, seed=100 * speaker)
        rows += [f"s{speaker},take{n},{n},{'loud' if n in loud else 'usual'}" for n in range(1, TAKES + 1)]
        attributes = {"group": "patient" if speaker < 4 else "control", "severity": speaker}
        speakers.append({"name": f"s{speaker}", "source": f"s{speaker}", "attributes": attributes})
    (folder / "styles.csv").write_text("\n".join(rows))
    config = {"analyses": [], "every_speaker": {"metadata": "styles.csv"}, "speakers": speakers}
    write_config(folder, config | {"comparisons": COMPARISONS, "roles": {"dimensions": [1], "resamples": 10}})
    snakemake(folder)
    return folder / "results"


def group_rows(results, name):
    return read_table(results / f"comparisons/{name}/differences.tsv", text=["level"]).query("speaker == ''")


def test_drift_correction_leaves_the_blocks_in_the_test_and_in_the_table_for_r(results):
    [row] = group_rows(results, "blocks").query("significant").itertuples()
    assert (row.phone, row.channel, row.unit, row.confounded) == ("", "LLy", "mm", False)
    assert row.difference == pytest.approx(PLANTED_MM, rel=0.1)
    tokens = read_table(results / "summary/tokens.tsv")
    tokens = tokens.assign(term=1 * (tokens["style"] == "loud"))
    tables = [tokens.assign(y=tokens.LLy), tokens.assign(y=tokens.LLy - tokens.LLy_drift)]
    as_recorded, corrected = lmer_fits(tables, "y ~ term + phone + (term | speaker)").estimate
    assert (as_recorded, corrected) == (pytest.approx(PLANTED_MM, rel=0.1), pytest.approx(0, abs=1))
    [line] = [each for each in run_r(results / "comparisons/blocks/model.R").splitlines() if each.startswith("by ")]
    assert float(line.split()[1]) == pytest.approx(row.difference, abs=0.1)


def test_each_term_has_its_rows_and_its_figure(results):
    assert set(group_rows(results, "groups").term) == {"style", "style:group"}
    assert set(group_rows(results, "severity").level) == {""}
    assert set(group_rows(results, "length").unit) == {"grand SD", "log ratio"}
    found = group_rows(results, "phones").query("significant and measure == 'position'")
    assert (list(found.channel), found.difference.item() > 2) == (["TTy"], True)
    for comparison in COMPARISONS:
        assert (results / f"figures/comparisons/{comparison['name']}/means.pdf").exists()


def test_the_report_says_what_was_found_and_how(results):
    text = open_report(results / "report.html")
    for expected in (
        "The lower lip is lower (LLy) in loud than in usual",
        "Positions are tested as recorded",
        "four times in five",
        "was of the slope over severity",
        "only where duration was at least 0.09, only where the next phone was not a",
        "with its interaction with group",
        "with positions read at 40% of each token",
    ):
        assert expected in text
