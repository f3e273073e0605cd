"""What the exhaustive search costs."""

from math import comb, factorial

from artiscope.roles.settings import SearchLimits

_INTERPRETER_BYTES = 350e6
# The most states for each set that we have seen in real and simulated data. The search also counts its own.
_STATES_PER_SET = 15
WEIGHTS_SHARE = 0.15


def state_bytes(articulators: int, level: int) -> int:
    """A state's own arrays, and its share of the candidates that it is picked from."""
    wide_masks = 300 * (articulators > 36)
    return 8 * articulators + 2 * level + 200 + wide_masks


def table_bytes(articulators: int, dimension: int, depth: int, memory_mb: int) -> float:
    """All that does not depend on the states."""
    sets = [comb(articulators, level) for level in range(depth + 1)]
    weights = sum(8 * count * articulators * level * dimension**2 for level, count in enumerate(sets))
    lookups = sum(sets) * (4 * articulators + 2 * depth + 8)
    return _INTERPRETER_BYTES + min(weights, WEIGHTS_SHARE * memory_mb * 1e6) + lookups + 12 * max(sets) * articulators


def projected_states(articulators: int, depth: int) -> list[int]:
    """The states kept at each level. The last level is searched without being kept."""
    return [comb(articulators, level) * min(factorial(level), _STATES_PER_SET) for level in range(depth)]


def projected_mb(articulators: int, dimension: int, depth: int, memory_mb: int) -> float:
    """The memory for a search to that depth, which holds two levels at a time."""
    states = [0, *projected_states(articulators, depth)]
    at_once = max((states[level] + states[level + 1] for level in range(depth)), default=0)
    return (table_bytes(articulators, dimension, depth, memory_mb) + at_once * state_bytes(articulators, depth)) / 1e6


def allowed_depth(articulators: int, dimension: int, needed: int, limits: SearchLimits) -> int:
    """The deepest level, up to the one `needed`, that `max_level` allows and that is projected to fit in memory."""
    deepest = needed if limits.max_level is None else min(needed, limits.max_level)
    for depth in range(1, deepest + 1):
        if projected_mb(articulators, dimension, depth, limits.memory_mb) > limits.memory_mb:
            return depth - 1
    return deepest
