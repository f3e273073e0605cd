"""A lab's own study, with awkward names: interruption, stale inputs and errors."""

import os
import shutil
import signal
import subprocess
import time

import pytest
from browser import open_report
from running import out_of_date, planned, snakemake, tables, write_config
from writers import write_speaker

from artiscope.cli import run_command
from artiscope.tables import read_table

NAMES = {"p": "<script>alert(1)</script>", "t": "$\\frac$", "k": "NA", "a": "=1+1", "e": '"', "o": "漢"}
SOURCE, ROLES = "mes données", "résultats 1/roles/Zoé 1/1d"
CONFIG = {
    "results_dir": "résultats 1",
    "speakers": [
        {"name": "Zoé 1", "source": SOURCE, "corrections": "fixes.tsv", "phones": "phones.tsv", "labels": "better"}
    ],
    "roles": {"dimensions": [1], "resamples": 20},
}
MIDPOINTS = "résultats 1/ema/Zoé 1/midpoints.tsv"

pytestmark = pytest.mark.slow


def create(folder):
    def rename(_, times, positions, segments):
        return times, positions, [(start, end, NAMES.get(phone, phone)) for start, end, phone in segments]

    write_speaker(folder / SOURCE, edit=rename, sensors=["UL", "LL", "<b>$T", "TD"])
    (folder / "better").mkdir()
    shutil.copy(folder / SOURCE / "take2.TextGrid", folder / "better")
    (folder / "fixes.tsv").write_text("utterance\taction\treason\ntake3\tdrop\t<img src=x>\n")
    (folder / "phones.tsv").write_text("phone\tclass\n" + "".join(f"{name}\t<i>\n" for name in NAMES.values()))
    write_config(folder, CONFIG)
    return folder


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = create(tmp_path_factory.mktemp("étude à part"))
    before = {path: (path.read_bytes(), path.stat().st_ctime_ns) for path in (folder / SOURCE).iterdir()}
    assert "Glyph" not in snakemake(folder)
    assert before == {path: (path.read_bytes(), path.stat().st_ctime_ns) for path in (folder / SOURCE).iterdir()}
    return folder


def test_users_text_stays_text(study):
    roles = read_table(study / ROLES / "dfs-1.7.tsv")
    assert set(roles.phone) == set(NAMES.values())
    assert roles.query("role == 'critical'").set_index("phone").articulator[NAMES["t"]] == "<b>$Ty"
    text = open_report(study / "résultats 1/report.html")
    assert all(name in text for name in [*NAMES.values(), "<img src=x>", "<b>$Ty", "IPA chart is skipped"])


def test_a_killed_and_scattered_run_resumes_to_the_same_tables(study, tmp_path):
    write_config(create(tmp_path), CONFIG | {"roles": CONFIG["roles"] | {"search_jobs": 4}})
    clean = tables(study / "résultats 1")
    goal = [f"résultats 1/{path}" for path in clean]
    for rule in ("extract_frames", "search_exhaustively"):
        run = subprocess.Popen(run_command(goal), cwd=tmp_path, start_new_session=True, stderr=subprocess.DEVNULL)
        while run.poll() is None and not list((tmp_path / "résultats 1/logs" / rule).rglob("*.log")):
            time.sleep(0.005)
        os.killpg(run.pid, signal.SIGKILL)
        assert run.wait() == -signal.SIGKILL
    snakemake(tmp_path, *goal)
    assert len(clean) > 20
    assert tables(tmp_path / "résultats 1") == clean


def test_edited_tables_make_their_results_stale(study):
    assert not out_of_date(study)
    for name, addition in (("fixes.tsv", "take4\tdrop\n"), ("phones.tsv", "new\tvowel\n")):
        original = (study / name).read_text()
        (study / name).write_text(original + addition)
        os.utime(study / name, (0, 0))
        jobs = out_of_date(study)
        (study / name).write_text(original)
        assert {"index_corpus/Zoé 1/speakers", "assign_roles/Zoé 1/1d-es-1.7", "write_report/all"} <= jobs
        assert not [job for job in jobs if job.startswith("fetch")]


def test_added_removed_and_changed_files_reach_the_tables(tmp_path):
    def tokens():
        snakemake(tmp_path, MIDPOINTS)
        return read_table(tmp_path / MIDPOINTS).set_index("utterance")

    source = create(tmp_path) / SOURCE
    write_config(tmp_path, CONFIG | {"speakers": [CONFIG["speakers"][0] | {"drift_correction": False}]})
    (source / "take5.csv").rename(tmp_path / "take5.csv")
    assert "take5" not in tokens().index
    (tmp_path / "take5.csv").rename(source / "take5.csv")
    assert "take5" in (before := tokens()).index

    status = (source / "take6.csv").stat()
    (source / "take6.csv").write_text((source / "take6.csv").read_text().replace("UL_x,UL_y,LL_x", "LL_x,UL_y,UL_x"))
    os.utime(source / "take6.csv", ns=(status.st_atime_ns, status.st_mtime_ns))
    assert list(tokens().ULx["take6"]) == list(before.LLx["take6"])

    shutil.copy2(source / "take7.TextGrid", tmp_path / "better")
    jobs = {job.split("/")[0] for job in planned(tmp_path, MIDPOINTS)}
    assert jobs == {"index_corpus", "extract_frames", "check_quality", "sample_midpoints"}
    (source / "take8.csv").unlink()
    assert jobs | {"fetch_source"} == {job.split("/")[0] for job in planned(tmp_path, MIDPOINTS)}


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        (
            "config.yaml",
            "dimensions",
            "dimentions",
            "config.yaml: unknown key `roles.dimentions`. Did you mean 'dimensions'?",
        ),
        ("config.yaml", SOURCE, "gone", "config.yaml: `speakers[0].source`: gone does not exist"),
        ("phones.tsv", "NA", "N", "phones.tsv: the labels have symbols that this table lacks: 'NA'"),
        ("fixes.tsv", "take3", "take33", "fixes.tsv: line 2 matches nothing"),
    ],
)
def test_a_mistake_stops_with_one_message_and_no_results(tmp_path, file, old, new, message):
    (create(tmp_path) / file).write_text((tmp_path / file).read_text().replace(old, new))
    output = snakemake(tmp_path, succeeds=False)
    assert output.count(message) == 1
    assert "Traceback" not in output
    assert '.py", line' not in output
    assert not tables(tmp_path / "résultats 1")
