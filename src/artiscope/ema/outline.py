"""A sketch of the mouth from the side."""

import re

import numpy as np
from numpy.polynomial import polynomial

from artiscope.distributions.gaussian import Gaussian
from artiscope.drawing.sheet import ellipse
from artiscope.phonetics.anatomy import LOWER_LIP, UPPER_LIP

_FEWEST_FOR_ELLIPSE = 3
_DOT = 0.02 * np.eye(2)


def outline(sensors: list[str], tongue: list[int], shape: Gaussian) -> list[np.ndarray]:
    """Lines as (points, 2): each sensor's ellipse, the lips, and the tongue. `shape` has a Gaussian for each sensor."""
    strokes = []
    for sensor, mean, covariance in zip(sensors, shape.mean, shape.covariance, strict=True):
        strokes.append(ellipse(mean, covariance if shape.n >= _FEWEST_FOR_ELLIPSE else _DOT))
        for pattern, side in ((UPPER_LIP, 1), (LOWER_LIP, -1)):
            if re.fullmatch(pattern, sensor, re.IGNORECASE):
                angles = np.linspace(-0.6 * np.pi, 0.5 * np.pi, 15)
                strokes.append(mean + 3.5 * np.column_stack([1 - np.cos(angles), side * np.sin(angles)]))
    if len(tongue) > 1:
        points = shape.mean[tongue][np.argsort(shape.mean[tongue, 0])]
        coefficients = polynomial.polyfit(np.linspace(0, 1, len(points)), points, min(len(points) - 1, 4))
        strokes.append(polynomial.polyval(np.linspace(0, 1, 30), coefficients).T)
    return strokes
