"""The steps that a comparison may take, each with its sentence for the report's Methods."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from artiscope.studies.comparisons.design import Design
from artiscope.studies.comparisons.formulas import ELLIPSE_SHARE, PERCENTILES, STI_POINTS
from artiscope.studies.comparisons.measures import POSITION, SPREAD, Measurer
from artiscope.studies.comparisons.subsamples import MOST_PIECES
from artiscope.studies.comparisons.values import SAMPLED
from artiscope.studies.comparisons.whole_measures import OF_SPEAKER, WHOLE_MEASURES
from artiscope.support.provenance import Step

_IN_A_SPEAKER = Step("shuffles within a speaker")
_BY_SIGNS = Step("shuffles of the signs of speakers' effects")
_BETWEEN_GROUPS = Step("shuffles of speakers")
_EVEN_SLOPE = Step("a slope over speakers by Student's t")
_SKEWED_SLOPE = Step("less weight for speakers with extreme values")
_OVER_WORDS = Step("a test over words")
_FROM_CENTRES = Step("positions from each speaker's centre")
_SPREAD = Step("spread beyond the context")
_SUBSAMPLES = Step("measures of a whole speaker from subsamples")
_WHOLE = {name: Step(f"the measure {name}") for name in WHOLE_MEASURES}
_SHARE_MEASURED = Step("a test of the share of gestures that are measured")
_WITH_LOST = Step("amplitudes with the lost gestures as zero")
WITHOUT_DRIFT = Step("a comparison of positions without their drift")
AS_RECORDED = Step("a comparison of positions with their drift")
_WEIGHTS = "weighted by the inverse of their own error variance plus the variance between speakers"
SENTENCES = {
    _IN_A_SPEAKER: (
        "A speaker's own effect was tested by permutation of the residuals, with a t that allows for unequal "
        "variances, divided by its standard deviation under the null."
    ),
    _BY_SIGNS: (
        f"Across speakers, their effects, {_WEIGHTS}, were tested by flipping the signs of the residuals, with an HC3 "
        "standard error."
    ),
    _SKEWED_SLOPE: "The term of the slope over speakers was skewed, so speakers far from its median weighed less.",
    _EVEN_SLOPE: (
        f"A slope over the speakers' values, {_WEIGHTS}, was tested by Student's t, with the mean of the usual and the "
        "HC2 variance."
    ),
    _BETWEEN_GROUPS: (
        f"Between groups, the speakers' values, {_WEIGHTS}, were tested by Welch's t, and speakers were shuffled with "
        "the groups' unequal scatter allowed for."
    ),
    _FROM_CENTRES: "Between speakers, a position was measured from the centre of the speaker's phones.",
    _SPREAD: (
        "Spread was the log variance that is left after the word or context, corrected for the number of tokens."
    ),
    _WHOLE["range"]: f"A range ran from percentile {PERCENTILES[0]} to {PERCENTILES[1]} of the tokens' positions.",
    _WHOLE[
        "working_space"
    ]: f"A working space was the area of the {ELLIPSE_SHARE:.0%} ellipse of the tokens' positions.",
    _WHOLE["sti"]: (
        "For the spatiotemporal index (Smith et al., 1995), each repetition was z-scored and stretched to one "
        f"length, and the unbiased standard deviations at {STI_POINTS} points were summed, and averaged over the items."
    ),
    _WHOLE["distance"]: "A distance was Euclidean, between two levels' means, less what noise adds to its square.",
    _WHOLE["pillai"]: "Pillai's trace between two levels was adjusted for its degrees of freedom, as R² is.",
    _SUBSAMPLES: (
        "A measure of a whole speaker was the mean over subsamples that had one size in all speakers and levels. Its "
        f"error came from a jackknife over up to {MOST_PIECES} stretches of the session."
    ),
    _SHARE_MEASURED: "The share of gestures that could be measured was tested beside their measures.",
    _WITH_LOST: (
        "A difference of amplitude also had to hold, without correction, when gestures too weak to be found counted as "
        "zero."
    ),
    _OVER_WORDS: (
        "Where the term was a property of the words, the difference also had to hold over the words' means: by "
        "permutation, or by Student's t where the words were few."
    ),
}


def record_steps(rows: pd.DataFrame, measurer: Measurer, designs: Sequence[Design]) -> None:
    """Note the steps that gave these rows their p-values."""
    tested = rows[rows.p_corrected.notna()]
    shuffled = {kind for kinds in tested.shuffled.unique() for kind in kinds.split(" and ")}
    measures = {measure.split()[0] for measure in tested.measure.unique()}
    given = [values for values in measurer.measures() if not np.isnan(values.table).all()]
    wholes = {values.columns[0].measure.removesuffix(OF_SPEAKER) for values in given if values.pieces}
    has_positions = POSITION in measures or any(values.source == SAMPLED for values in given)
    has_drift = has_positions and measurer.study.drift.to_numpy(float).any()
    has_centres = POSITION in measures and (measurer.is_scaled or not measurer.study.is_audio)
    between = [design.contrast.names["term"] for design in designs if design.contrast.is_between]
    were_taken = {
        _IN_A_SPEAKER: (tested.speaker != "").any(),
        _BY_SIGNS: "sign" in shuffled,
        _BETWEEN_GROUPS: "speaker" in shuffled,
        _EVEN_SLOPE: "none" in shuffled,
        _SKEWED_SLOPE: tested.shuffled[tested.term.isin(between)].str.startswith("sign").any(),
        _OVER_WORDS: "word" in shuffled,
        _FROM_CENTRES: has_centres and not all(design.contrast.is_within for design in designs),
        _SPREAD: SPREAD in measures,
        _SUBSAMPLES: bool(wholes),
        **{step: name in wholes for name, step in _WHOLE.items()},
        _SHARE_MEASURED: (tested.unit == "share").any(),
        _WITH_LOST: tested.p_with_lost.notna().any(),
        WITHOUT_DRIFT: has_drift and measurer.is_corrected,
        AS_RECORDED: has_drift and not measurer.is_corrected,
    }
    for step, was_taken in were_taken.items():
        if was_taken:
            step.take()
