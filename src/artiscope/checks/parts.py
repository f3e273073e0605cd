"""Which recordings' labels differ from the rest? One take says little, so neighbouring takes are judged together."""

import numpy as np

from artiscope.checks.label_fit import AS_LABELLED, FAR_BETTER, LAGS, Agreement, LabelFit, group_sums, mean_z, peak_lag

_SLOPE_STEPS = 3
# A part whose fit comes back to this share of the others' at some lag has the right labels at the wrong time.
_RECOVERED = 0.6
_ROUNDS = 3
_FEWEST_TOKENS = 50
_STANDARD_ERRORS = 5


def likeliest_run(fit: LabelFit, agreement: Agreement) -> np.ndarray:
    """The neighbouring stretches that would gain most from moving against the rest, or the rest if those are fewer."""
    stretches, groups = np.unique(fit.stretches, return_inverse=True)
    slopes = agreement.products[:, AS_LABELLED + _SLOPE_STEPS] - agreement.products[:, AS_LABELLED - _SLOPE_STEPS]
    beyond_usual = slopes - agreement.weights * slopes.sum() / max(agreement.weights.sum(), 1e-12)
    running_sum = np.cumsum([0, *np.bincount(groups, beyond_usual)])
    first, end = sorted((running_sum.argmin(), running_sum.argmax()))
    return min(stretches[first:end], np.setdiff1d(stretches, stretches[first:end]), key=len)


def renumbered_run(fit: LabelFit, agreement: Agreement) -> np.ndarray:
    """Stretches whose labels belong to the take next to them, as after a prompt was skipped. There may be none."""
    stretches, groups = np.unique(fit.stretches, return_inverse=True)
    in_own = agreement.products[:, AS_LABELLED]
    for in_neighbour in agreement.in_neighbours.T:
        # Where the repetitions of a word are much alike, a neighbour fits about as well by chance.
        gains = in_neighbour - FAR_BETTER * in_own
        running_sum = np.cumsum([0, *np.bincount(groups, gains)])
        end = (running_sum - np.minimum.accumulate(running_sum)).argmax()
        first = running_sum[: end + 1].argmin()
        inside = (first <= groups) & (groups < end)
        if inside.sum() >= _FEWEST_TOKENS and mean_z((in_neighbour - in_own)[inside]) > _STANDARD_ERRORS:
            return stretches[first:end]
    return stretches[:0]


def exact_part(fit: LabelFit, doubtful: np.ndarray) -> np.ndarray:
    """The stretches that go with the `doubtful` ones, which need be only roughly right."""
    stretches, groups = np.unique(fit.stretches, return_inverse=True)
    is_inside = np.isin(stretches, doubtful)
    for _ in range(_ROUNDS):
        if is_inside.all():
            break
        agreement = fit.agreement(trusted=~is_inside[groups])
        weights = np.bincount(groups, agreement.weights).clip(1e-12)
        odds = _log_odds(group_sums(agreement.products, groups), weights, is_inside)
        changes = np.count_nonzero(np.diff(is_inside))
        better = likeliest_states(odds, cost_of_change=np.log(len(odds) / changes))
        if not better.any() or better.all():
            break
        is_inside = better
    return stretches[is_inside]


def _log_odds(products: np.ndarray, weights: np.ndarray, is_inside: np.ndarray) -> np.ndarray:
    """For each stretch, that it is like those inside the part and not like the rest."""

    def mean_of(values: np.ndarray, chosen: np.ndarray) -> np.ndarray:
        return values[chosen].sum(axis=0) / weights[chosen].sum()

    profile = mean_of(products, is_inside)
    signs = -products[:, AS_LABELLED]
    if profile.max() > _RECOVERED * mean_of(products, ~is_inside)[AS_LABELLED]:
        signs = signs + products[:, np.abs(LAGS - peak_lag(profile)).argmin()]
    inside = mean_of(signs, is_inside)
    outside = mean_of(signs, ~is_inside)
    variance = np.mean((signs - weights * np.where(is_inside, inside, outside)) ** 2 / weights)
    return (inside - outside) * (signs - weights * (inside + outside) / 2) / max(variance, 1e-12)


def likeliest_states(log_odds: np.ndarray, cost_of_change: float) -> np.ndarray:
    """Viterbi's algorithm, for the two states False and True."""
    # With two states, all that matters is how far the best path into True leads the best into False.
    leads = np.array(log_odds)
    for index in range(1, len(leads)):
        leads[index] += np.clip(leads[index - 1], -cost_of_change, cost_of_change)
    states = leads > 0
    for index in reversed(range(len(leads) - 1)):
        if abs(leads[index]) <= cost_of_change:
            states[index] = states[index + 1]
    return states
