"""Do speakers' ranges of movement go with a term? If so, mm and z-scores tell different stories."""

import numpy as np
from scipy.special import stdtr

from artiscope.studies.comparisons.contrasts import Contrast
from artiscope.studies.comparisons.measures import Measurer
from artiscope.studies.comparisons.regression import Groups, fit, ratio


def ranges_differ(contrast: Contrast, measurer: Measurer) -> list[str]:
    """The channels whose log standard deviation over all of a speaker's speech differs as the contrast does."""
    ranges = measurer.ranges[contrast.keys.speaker[contrast.speakers.firsts]]
    fitted = fit(-np.log(ratio(1, ranges)), *contrast.between, Groups(np.zeros(len(ranges), int)))
    p = 2 * stdtr(fitted.freedom, -np.abs(ratio(fitted.effect, fitted.error)))[0]
    significance = measurer.selection.comparison.significance
    return [channel for channel, own in zip(measurer.channels, p, strict=True) if own <= significance]
