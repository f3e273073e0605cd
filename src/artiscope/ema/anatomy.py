"""Signs that the declared axes or units are wrong, from where sensors with the usual names sit."""

import re

import numpy as np

UPPER_LIP, LOWER_LIP = r"ul|upper_?lip|lip_?upper", r"ll|lower_?lip|lip_?lower"
_TIP, _BACK = r"tt|t1|tongue_?tip", r"td|tr|t3|t4|tongue_?(back|dorsum|root|rear)"
TONGUE = rf"{_TIP}|{_BACK}|tb|tm|t2|tongue.*"
# Sensors that should have the smaller value, those that should have the larger, the axis, and the sign of a fault.
_EXPECTED = (
    (f"{UPPER_LIP}|{LOWER_LIP}", TONGUE, 0, "the lips are behind the tongue"),
    (_TIP, _BACK, 0, "the tongue tip is behind the back of the tongue"),
    (LOWER_LIP, UPPER_LIP, 1, "the upper lip is below the lower lip"),
)
_PLAUSIBLE_SPAN_MM = (12.0, 400.0)


def anatomy_warnings(sensors: list[str], centres: np.ndarray) -> list[str]:
    """Warnings for the sensors' typical positions (sensors, axes)."""

    def located(pattern: str) -> np.ndarray:
        return centres[[bool(re.fullmatch(pattern, sensor, re.IGNORECASE)) for sensor in sensors]]

    warnings = []
    for smaller, larger, axis, fault in _EXPECTED:
        first, second = located(smaller), located(larger)
        if len(first) and len(second) and first[:, axis].mean() > second[:, axis].mean():
            warnings.append(f"With the declared axes {fault}, so shift directions may be reversed. Check `axes`.")
    span = float(np.linalg.norm(np.ptp(centres, axis=0)))
    if len(sensors) > 2 and not _PLAUSIBLE_SPAN_MM[0] <= span <= _PLAUSIBLE_SPAN_MM[1]:
        warnings.append(f"The sensors span {span:.3g} mm, which no vocal tract does. Check `units`.")
    return warnings
