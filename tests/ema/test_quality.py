import re

import numpy as np
import pytest
from stages import run_speaker
from writers import utterance, write_speaker


def faults(number, times, positions, segments):
    match number:
        case 1:
            positions[100:120, 2] += 90
        case 2:
            positions[:, 3] = positions[0, 3]
        case 3:
            positions[100, 1, 1] += 12
        case 4:
            positions[80:140, 0] = np.nan
        case 5:
            squeezed = [0, *(0.2 + 0.03 * np.arange(len(segments) - 1)).tolist(), times[-1]]
            return times, positions, [(a, b, s[2]) for a, b, s in zip(squeezed, squeezed[1:], segments, strict=False)]
        case 6:
            times, positions, segments = utterance(number, phones=300)
            positions[3000:3010, 2] += 90
            return times, positions, segments
        case 7:
            return times, positions, [*segments, (times[-1], times[-1] + 0.1, "a")]
        case 8:
            positions[80:140, 2] = 0
        case 9:
            positions[80:240, 2] = positions[80, 2]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write_speaker(tmp_path_factory.mktemp("faults"), count=40, edit=faults)


@pytest.fixture(scope="module")
def result(folder):
    return run_speaker(folder)


def test_each_fault_is_found_with_its_measure_and_limit(result):
    found = set(map(tuple, result.findings[["utterance", "check", "sensor", "action"]].to_numpy()))
    assert found >= {
        ("take1", "position", "TT", "drop"),
        ("take2", "dead sensor", "TD", "drop"),
        ("take3", "spike", "LL", "flag"),
        ("take4", "dropout", "UL", "flag"),
        ("take6", "position", "TT", "cut"),
        ("take8", "dropout", "TT", "flag"),
        ("take9", "frozen sensor", "TT", "cut"),
    }
    assert ("take5", "phone durations") in {finding[:2] for finding in found}
    too_high = result.findings[result.findings.check != "label fit"]
    assert (too_high.measure > too_high.limit).all()
    assert {"take1", "take2"} <= result.ledger.excluded.keys() <= {"take1", "take2", "take5"}
    assert "limit" in result.ledger.excluded["take1"]


def test_lost_tokens_are_counted_with_their_reason(result):
    reasons = result.dropped.groupby("utterance").reason.agg(set).to_dict()
    assert reasons == {
        "take4": {"inside a sensor gap"},
        "take6": {"inside a stretch cut by the checks"},
        "take7": {"outside the recording"},
        "take8": {"inside a sensor gap"},
        "take9": {"inside a stretch cut by the checks"},
    }
    assert 15 < (result.dropped.utterance == "take6").sum() < 25
    frozen = result.table[result.table.utterance == "take9"]
    assert not ((frozen.start + frozen.end) / 2).between(0.4, 1.2).any()
    assert np.isfinite(result.samples.positions).all()


def test_keep_overrides_the_checks_and_the_outlier_is_listed(folder, tmp_path):
    (tmp_path / "keep.tsv").write_text("utterance\taction\ntake1\tkeep\n")
    result = run_speaker(folder, corrections=str(tmp_path / "keep.tsv"))
    assert "take1" not in result.ledger.excluded
    assert set(result.findings.action[result.findings.utterance == "take1"]) == {"keep"}
    worst = result.outliers.iloc[0]
    assert (worst.utterance, worst.channel[:2]) == ("take1", "TT")
    assert 0.48 < worst.time < 0.62


def test_drift_shows_and_can_be_corrected(tmp_path):
    def reglued(number, times, positions, segments):
        positions[:, 3, 0] += 6 * (number > 20)

    def step(table, column):
        late = table.utterance.str[4:].astype(int) > 20
        return table[column][late].mean() - table[column][~late].mean()

    folder = write_speaker(tmp_path, count=40, edit=reglued)
    plain = run_speaker(folder, drift_correction=False, confirmed=["placement"])
    corrected = run_speaker(folder)
    assert re.match(
        r"The sensors moved by up to 6\..* at take21 \(TD\); this was not corr",
        next(iter(plain.sampling["drift"].values())),
    )
    assert step(plain.sensor_means.query("channel == 'TDx'"), "trend") == pytest.approx(6, abs=1)
    assert step(plain.table, "TDx") == pytest.approx(6, abs=0.6)
    assert step(corrected.table, "TDx") == pytest.approx(0, abs=0.6)
