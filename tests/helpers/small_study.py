"""A study that is small enough to build again and again, and yet has a job of every costly rule."""

import copy
import re

import soundfile
from running import write_config
from writers import speech, write_children, write_speaker

from artiscope.support.resources import WORKFLOW_DIR
from artiscope.workflow.records import Record, recorded_jobs

VOWELS = {"iy": (330, 2700, 3400), "eh": (620, 2100, 3100), "aa": (880, 1350, 2900)}
FEATURES = "phone,high-low\niy,high\nih,high\neh,mid\ney,mid\nax,mid\nah,mid\ner,mid\naxr,mid\nao,low\naa,low\n"
CONFIG = {
    "analyses": ["papers"],
    "speakers": [{"name": "anna", "source": "tracks", "phones": "phones.csv"}],
    "roles": {"dimensions": [1], "resamples": 10, "folds": 2},
    "corpora": [
        {
            "name": "lab",
            "source": "audio",
            "preset": "arpabet",
            "align": "english",
            "pronunciations": "words.dict",
            "feature_table": "features.csv",
            "test_speakers": ["d"],
            "calibration_speakers": ["c"],
            "confirmed": ["timing"],
        }
    ],
    "continuum": {"grid": {"c": [3]}},
}
RULE_TEXTS = [path.read_text() for path in (WORKFLOW_DIR / "rules").glob("*.smk")]
COSTLY_RULES = {
    rule.partition(":")[0]
    for text in RULE_TEXTS
    for rule in re.split(r"^rule ", text, flags=re.M)[1:]
    if "costly=" in rule
}


def write_study(folder):
    """Returns its config. One recording has only a prompt, and one not even that, so that there are reasons to word."""
    write_speaker(folder / "tracks", count=24)
    (folder / "phones.csv").write_text("phone,critical\np,LLy\nt,TTy\nk,TDy\na,\ne,\no,\n")
    for number, speaker in enumerate("abcd"):
        scale = 1 - 0.08 * number
        formants = {vowel: [scale * formant for formant in own] for vowel, own in VOWELS.items()}
        write_children(folder / f"audio/{speaker}/vowels.wav", formants, 600 * scale, 150 + 25 * number, 2 + number % 2)
    soundfile.write(folder / "audio/a/heed.wav", speech("say-heed-again"), 16000)
    (folder / "audio/a/heed.txt").write_text("Say heed again")
    soundfile.write(folder / "audio/b/unlabelled.wav", speech("a-permit"), 16000)
    (folder / "words.dict").write_text("again AH0 G EH1 N\n")
    (folder / "features.csv").write_text(FEATURES)
    write_config(folder, CONFIG)
    return copy.deepcopy(CONFIG)


def costly_targets(config):
    """The results that need all the costly jobs, and few others."""
    roles = config["roles"]
    folder = f"results/roles/{config['speakers'][0]['name']}/{roles['dimensions'][0]}d"
    threshold = roles.get("thresholds", [1.7])[0]
    return [
        f"{folder}/work/es.json",
        f"{folder}/held_out-{threshold}.tsv",
        f"results/continuum/{config['corpora'][0]['name']}/accuracy.tsv",
    ]


def costly_records(folder):
    jobs = [job for job in recorded_jobs(folder / "results") if job.partition("/")[0] in COSTLY_RULES]
    return {job: Record.load(folder / "results", job) for job in sorted(jobs)}


def computed_rules(folder):
    """The costly rules that have a job whose results have not come back."""
    return {job.partition("/")[0] for job, record in costly_records(folder).items() if not record.has_come_back}
