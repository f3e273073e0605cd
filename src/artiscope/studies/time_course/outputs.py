"""Where the results on time lie."""

TIME_COURSE = "roles/{speaker}/{dimension}d/time_course.tsv"
DURATIONS = "roles/{speaker}/{dimension}d/work/durations.tsv"
POINTS = "roles/{speaker}/{dimension}d/points-{threshold}.tsv"
ACTIVATIONS = "roles/{speaker}/{dimension}d/activations-{threshold}.tsv"
TIME_FIGURES = "figures/roles/{speaker}/time_course-{threshold}"
