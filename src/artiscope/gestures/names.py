"""The names of a gesture's landmarks and measures."""

CLOSING = ("onset", "closing_peak", "target")
OPENING = ("release", "opening_peak", "offset")
LANDMARKS = (*CLOSING, "maximum", *OPENING)
HALVES = {"closing": CLOSING, "opening": OPENING}
REASONS = ["closing_reason", "opening_reason"]
# Each with its unit.
GESTURE_MEASURES = {
    "closing_duration": "s",
    "plateau_duration": "s",
    "opening_duration": "s",
    "displacement": "mm",
    "peak_velocity": "mm/s",
    "stiffness": "1/s",
    "opening_displacement": "mm",
    "opening_velocity": "mm/s",
}
LAG_MEASURES = {"plateau_lag": "s", "onset_lag": "s", "target_lag": "s"}
# The measures that are next to zero in a movement too weak to be found, each with its half's reason.
AMPLITUDES = {
    "displacement": "closing_reason",
    "peak_velocity": "closing_reason",
    "opening_displacement": "opening_reason",
    "opening_velocity": "opening_reason",
}
MEASURED = "measured"
WITH_LOST = " with the lost"  # ends the name of an amplitude in which such movements count as zero
ORAL = "oral"
VELIC = "velum"
MVIEW = "mview"

OF_GESTURE = "_of_gesture"  # ends the name of a measure in a table where the user has a column of that name
