"""What the report says of how robust the roles are."""

from collections.abc import Iterator

from artiscope.checks.timing import better_lag, lag_sentence
from artiscope.checks.verdicts import Verdict
from artiscope.config import Config, Speaker
from artiscope.ema.analysis import TRACK_VERDICTS
from artiscope.page.blocks import Block, Paragraph, Section, picture_files, table
from artiscope.page.part import About, Part, Remark
from artiscope.roles.report import at_headline, headline_words
from artiscope.roles.sections.sentences import split_half_finding
from artiscope.roles.stability import DRAWS
from artiscope.studies.sensitivity.analysis import SENSITIVITY, SENSITIVITY_FIGURES, TOKENS_NEEDED
from artiscope.studies.sensitivity.changes import POINT_STEP, lag_change, slower_cutoff
from artiscope.studies.sensitivity.survival import SMALLER_SAMPLES, THRESHOLD_FACTORS
from artiscope.support.results import Results

_TITLE = "Sensitivity: other settings, and fewer tokens"


def _survival(results: Results) -> str:
    sensitivity = results.table(SENSITIVITY)
    survives = sensitivity.same.eq(True).groupby(sensitivity.phone).all()
    return (
        f"For {survives.sum()} of {len(survives)} phones, the set {headline_words(results)} survives every change of "
        "threshold, sampling point, filter and drift correction that was tried."
    )


def _findings(results: Results, config: Config, speaker: Speaker) -> list[Block]:
    results = at_headline(results, config)
    sensitivity = results.table(SENSITIVITY)
    changed = sensitivity.same.eq(False).groupby(sensitivity.change, sort=False).agg(phones="size", changed_sets="sum")
    needed = results.table(TOKENS_NEEDED)
    blocks: list[Block] = [Paragraph(f"{_survival(results)} {split_half_finding(results)}")]
    blocks += table(f"Critical sets that change ({results.name(SENSITIVITY)})", changed.reset_index())
    blocks += picture_files(results, SENSITIVITY_FIGURES)
    blocks += table(
        "How many tokens are enough? How often so many tokens of a phone give the same set as all of them, in percent, "
        "among the phones that have at least twice as many",
        needed,
        0,
    ) or [Paragraph("No phone has enough tokens to see how a smaller sample would do.")]
    return [Section(_TITLE, blocks, folded=True)]


def _remarks(results: Results, config: Config, speaker: Speaker) -> Iterator[Remark]:
    if lag := better_lag(Verdict.load_all(results.path(TRACK_VERDICTS))):
        sensitivity = at_headline(results, config).table(SENSITIVITY)
        same = sensitivity.same[sensitivity.change == lag_change(lag)]
        changed = f"That would change {same.eq(False).sum()} of the {len(same)} critical sets."
        yield Remark(f"{lag_sentence(lag, speaker.label_offset)} {changed}", section=_TITLE)


def _methods(results: Results, config: Config) -> Iterator[str]:
    factors = " and ".join(f"{factor:g}" for factor in THRESHOLD_FACTORS)
    text = (
        f"For sensitivity, DFS was repeated with the threshold multiplied by {factors}, the sampling point "
        f"{POINT_STEP:.0%} of the phone earlier and later, a filter of {slower_cutoff(config.ema):g} Hz, and drift "
        "correction switched."
    )
    if results.took(SMALLER_SAMPLES):
        text += f" The agreement of smaller samples is the mean over {DRAWS} draws."
    yield text


def _introduction(results: Results, speakers: list[Speaker]) -> list[Block]:
    return [Paragraph("A role is also fragile if a small change of the settings takes it away.")]


REPORT = Part(introduction=_introduction, speaker=About(remarks=_remarks, findings=_findings), methods=_methods)
