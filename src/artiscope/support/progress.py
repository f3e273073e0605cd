"""Telling how far a long piece of work has come."""

import logging
import time

log = logging.getLogger(__name__)

_EVERY_SECONDS = 10


class Progress:
    def __init__(self, total: float, title: str, unit: str = "seconds of audio") -> None:
        self._total = total
        self._unit = unit
        self._title = title
        self._done = 0.0
        self._last_told = time.monotonic()

    def advance(self, amount: float) -> None:
        """Count so much more as done, and say so if it has been a while."""
        self._done += amount
        if time.monotonic() - self._last_told > _EVERY_SECONDS:
            self._last_told = time.monotonic()
            log.info("%s: %.0f of %.0f %s", self._title, self._done, self._total, self._unit)
