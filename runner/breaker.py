"""Tells a model that is down from one that fails on some cases."""

FAILURES_TO_OPEN = 8


class Breaker:
    """Opens when cells fail one after another with no answer between them.

    Failing cells are slow, since they back off, so they gather in the slots and end in bunches.
    A failure therefore counts only if no answer at all came while its cell was in flight.
    """

    def __init__(self) -> None:
        self.answers = 0
        self._failures = 0

    @property
    def is_open(self) -> bool:
        return self._failures >= FAILURES_TO_OPEN

    def answered(self) -> None:
        self.answers += 1
        self._failures = 0

    def failed(self, answers_at_start: int) -> None:
        if self.answers == answers_at_start:
            self._failures += 1

    def close(self, *, on_trial: bool = False) -> None:
        """A model on trial is paused by a single failure, unless an answer comes first."""
        self._failures = FAILURES_TO_OPEN - 1 if on_trial else 0
