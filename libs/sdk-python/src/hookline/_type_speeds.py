import math
import time
from typing import Literal

from .models import EventAnswer

# `probing`: the type's first event is on its way. `unanswered`: that one has failed or is taking long, or a later one
# got no answer in time.
Speed = Literal["probing", "unanswered", "quick", "slow"]

# Hooks that take this long together would hold up the rest of a batch.
_SLOW_HOOKS_SECONDS = 0.01
# A type stays slow for many times as long as its hooks took, because a slow hook with a filter may show in few answers.
_STAYS_SLOW_FACTOR = 500
_MAX_STAYS_SLOW_SECONDS = 600
_MAX_TYPES = 1000


class TypeSpeeds:
    """Learns from the answers which types of event wait for a slow hook."""

    def __init__(self) -> None:
        self._types: dict[str, tuple[Speed, float]] = {}

    def get(self, type: str) -> Speed | None:
        """None for a type of which nothing is known."""
        speed, until = self._types.get(type, (None, 0))
        return speed if until > time.monotonic() else None

    def change(self, type: str, old: Speed | None, new: Speed) -> bool:
        """Does nothing, and returns False, unless the speed is `old`."""
        if self.get(type) != old:
            return False
        self._set(type, new)
        return True

    def learn(self, type: str, answer: EventAnswer) -> None:
        seconds = sum(hook.duration_ms for hook in answer.hooks) / 1000
        slow_until = self._types[type][1] if self.get(type) == "slow" else 0
        if seconds >= _SLOW_HOOKS_SECONDS:
            stays = min(seconds * _STAYS_SLOW_FACTOR, _MAX_STAYS_SLOW_SECONDS)
            self._set(type, "slow", max(slow_until, time.monotonic() + stays))
        elif not slow_until:
            self._set(type, "quick")

    def _set(self, type: str, speed: Speed, until: float = math.inf) -> None:
        if len(self._types) >= _MAX_TYPES and type not in self._types:
            self._types.clear()
        self._types[type] = (speed, until)
