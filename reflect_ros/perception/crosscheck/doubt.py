"""Turns a check's findings, frame by frame, into a fault that begins and ends."""

from enum import Enum, auto

LASTING = 1.0
"""Seconds of disagreement that make a fault."""
LONGEST_FINDING = 0.7
"""One finding counts for at most this many seconds, so that it takes two."""
FADING = 0.1
"""Seconds of disagreement that a second without a finding makes up for, short of a fault."""
LONGEST_RECOVERY = 5.0
"""A fault ends once agreement has lasted as long as the disagreement did, or this long."""


class Agreement(Enum):
    AGREES = auto()
    DISAGREES = auto()
    UNCLEAR = auto()


class Doubt:
    def __init__(self, start: float) -> None:
        self.since = start
        """When the check last agreed without doubt, or else when it began."""
        self.is_fault = False
        self.is_suspect = False
        """The latest finding disagrees, though that may not last."""
        self._latest = start
        self._balance = 0.0

    def add(self, stamp: float, agreement: Agreement) -> None:
        elapsed, self._latest = min(stamp - self._latest, LONGEST_FINDING), stamp
        self.is_suspect = agreement is Agreement.DISAGREES
        if self.is_suspect:
            self._balance = min(self._balance + elapsed, LONGEST_RECOVERY)
            self.is_fault |= self._balance >= LASTING
        elif agreement is Agreement.AGREES:
            self._balance = max(self._balance - elapsed, 0.0)
            if not self._balance:
                self.since, self.is_fault = stamp, False
        elif not self.is_fault:
            self._balance = max(self._balance - FADING * elapsed, 0.0)
