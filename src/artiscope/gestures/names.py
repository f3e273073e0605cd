"""The names of a gesture's landmarks and measures."""

CLOSING = ("onset", "closing_peak", "target")
OPENING = ("release", "opening_peak", "offset")
LANDMARKS = (*CLOSING, "maximum", *OPENING)
HALVES = {"closing": CLOSING, "opening": OPENING}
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
ORAL = "oral"
VELIC = "velum"

OF_GESTURE = "_of_gesture"  # ends the name of a measure in a table where the user has a column of that name
