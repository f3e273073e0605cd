"""The paper's depth-first search (DFS)."""

from collections.abc import Mapping

from artiscope.roles.model import Orders, Phone, PhoneModel


def greedy_search(phone: Phone, threshold: float) -> PhoneModel:
    """Take the articulator with the largest divergence while that exceeds the threshold."""
    model = phone.initial()
    while model.max_divergence > threshold:
        model = phone.step(model, int(model.divergences.argmax()))
    return model


def greedy_orders(phones: Mapping[str, Phone], threshold: float) -> Orders:
    """Each phone's list at every level, down to the threshold."""
    lists = {name: list(greedy_search(phone, threshold).critical) for name, phone in phones.items()}
    return {name: [critical[:level] for level in range(len(critical) + 1)] for name, critical in lists.items()}
