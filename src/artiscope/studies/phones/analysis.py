"""Each phone's view: where its results lie, and when they are built."""

from artiscope.config import Config
from artiscope.gestures import analysis as gestures
from artiscope.page.part import Part
from artiscope.studies.time_course import analysis as time_course
from artiscope.support.analysis import Analysis, Keys, Outputs


def _has_examples(config: Config, keys: Keys) -> bool:
    return any(speaker.example_phones for speaker in config.speakers if speaker.name == keys["speaker"])


OUTPUTS = Outputs()
_PHONES = "phones/{speaker}/"
POSITIONS = OUTPUTS.add(_PHONES + "positions.tsv")
PULLS = OUTPUTS.add(_PHONES + "pulls.tsv")
KINDS = OUTPUTS.add(_PHONES + "kinds.tsv")
MEAN_TRAJECTORIES = OUTPUTS.add(_PHONES + "mean_trajectories.tsv")
EXAMPLES = OUTPUTS.add(_PHONES + "work/examples.npz")
PHONE_FIGURES = OUTPUTS.add("figures/phones/{speaker}", when=_has_examples)


def _report() -> Part:
    from artiscope.studies.phones.report import REPORT

    return REPORT


ANALYSIS = Analysis(
    outputs=OUTPUTS,
    is_wanted=lambda config: config.asks_for("phones"),
    needs=(gestures.ANALYSIS, time_course.ANALYSIS),
    report=_report,
)
