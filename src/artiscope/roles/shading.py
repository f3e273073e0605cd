"""The role chart's colours, which the figure and the page share."""

CRITICAL = "#0072B2"
DOUBTFUL = "#E69F00"
TOO_FEW = "#DDDDDD"
FRAGILE_BORDER = "#E69F00"
# A cell that is not critical runs from white to this, as its divergence nears the threshold.
NEARLY_CRITICAL = (0x7C, 0xC4, 0xEE)
DEPENDENT_MARK = "·"


def role_fill(role: str, divergence: float, threshold: float, *, is_doubtful: bool = False) -> str:
    """A cell's colour."""
    if role == "too_few_tokens":
        return TOO_FEW
    if role == "critical":
        return DOUBTFUL if is_doubtful else CRITICAL
    share = min(divergence / threshold, 1)
    return "#" + "".join(f"{round(255 + share * (part - 255)):02x}" for part in NEARLY_CRITICAL)
