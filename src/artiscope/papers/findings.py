"""Sentences of findings. Every claim in them is decided by the tables."""

from collections.abc import Mapping

from artiscope.english import listing
from artiscope.papers.analysis import HELD_OUT, IPA_COMPARISON, MATCHED_THRESHOLD, SEARCH_AGREEMENT
from artiscope.roles.analysis import CHANCE, ROLES, STABILITY
from artiscope.roles.marks import STABLE_FREQUENCY
from artiscope.roles.sections.sentences import split_half_finding
from artiscope.support.results import Results

MODEL_NAMES = {"grand": "Grand", "ipa": "IPA", "ipa_dependent": "IPA with dependents", "dfs": "DFS", "es": "ES"}


def role_findings(results: Results, threshold: float, symbols: Mapping[str, str]) -> list[str]:
    """Sentences on how many roles there are at one threshold, how sure they are, and how well they fit."""
    roles = results.table(ROLES, method="dfs", threshold=threshold).merge(
        results.table(STABILITY, threshold=threshold), on=["phone", "articulator"]
    )
    searched = roles[roles.role != "too_few_tokens"]
    critical = roles[roles.role == "critical"]
    phones = searched.phone.nunique()
    rare = roles.phone.nunique() - searched.phone.nunique()
    sentences = [
        f"{critical.phone.nunique()} of {phones} phones have a critical articulator, {len(critical) / phones:.2f} a "
        "phone "
        "on average" + (f"; {rare} more had too few tokens." if rare else ".")
    ]
    chance = results.table(CHANCE, threshold=threshold)
    is_doubtful = critical.phone.isin(chance.phone[~chance.beats_chance])
    if is_doubtful.any():
        doubtful = listing(f"[{symbols[phone]}]" for phone in critical.phone[is_doubtful].unique())
        sentences.append(f"The roles of {doubtful} are no better than chance.")
    if len(resampled := critical.frequency.mask(is_doubtful & critical.frequency.notna(), 0).dropna()):
        sentences.append(
            f"{(resampled >= STABLE_FREQUENCY).sum()} of the {len(resampled)} critical roles that could be resampled "
            f"beat chance and recur in at least {STABLE_FREQUENCY:.0%} of resamples."
        )
    elif len(critical):
        sentences.append("There are too few utterances to say how stable these roles are.")
    return [
        *sentences,
        *_fit_findings(results, threshold),
        *_search_findings(results, threshold),
        split_half_finding(results.within(threshold=threshold)),
    ]


def _fit_findings(results: Results, threshold: float) -> list[str]:
    comparison = results.table(IPA_COMPARISON).query(
        "subset == 'all' and (threshold == @threshold or threshold.isna())"
    )
    reduction = comparison.set_index("method").reduction.dropna()
    sentences = []
    if "dfs" in reduction:
        sentences.append(f"Against the grand model, the evaluation divergence {_change(reduction['dfs'])} with DFS")
        if "ipa_dependent" in reduction:
            sentences[-1] += f", and {_change(reduction['ipa_dependent'])} with the IPA table and its dependents"
        sentences[-1] += "."
    held_out = results.table(HELD_OUT, threshold=threshold).set_index("method").gain.dropna()
    if len(held_out):
        gains = ", ".join(
            f"{MODEL_NAMES[method]} {gain:+.2f}"
            for method, gain in held_out.sort_values(ascending=False).items()
            if method != "grand"
        )
        sentences.append(f"On unseen utterances, the gain in log-likelihood a token over the grand model is: {gains}.")
    return sentences


def _change(reduction: float) -> str:
    return f"{'falls' if reduction >= 0 else 'rises'} by {abs(reduction):.0f}%"


def _search_findings(results: Results, threshold: float) -> list[str]:
    agreement = results.table(SEARCH_AGREEMENT).set_index("threshold").loc[threshold]
    es = results.table(ROLES, method="es", threshold=threshold)
    sentences = []
    if agreement.phones:
        sentences.append(
            f"ES finds the same set as DFS for {agreement.same_set:.0f}% of {agreement.phones:.0f} phones."
        )
    if stopped := es.phone[es.converged.eq(False)].nunique():
        sentences.append(
            f"For {stopped} phones ES stopped before it converged, at the depth that `roles.max_level` and "
            "`roles.memory_mb` allow. DFS is not affected."
        )
    return sentences


def matched_finding(results: Results) -> list[str]:
    """For each search, a sentence on the threshold at which it is as complex as the IPA table."""
    return [
        f"{MODEL_NAMES[row.method]} is nearest the IPA table's {row.ipa_critical_dimensions:.2f} critical dimensions "
        f"a phone at threshold {row.threshold}, with {row.critical_dimensions:.2f}."
        for row in results.table(MATCHED_THRESHOLD).itertuples()
    ]
