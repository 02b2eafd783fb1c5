"""The time of a write. Which of two notes is the newer depends on it, so it does not run backwards."""

import time

_TICK = 1e-6
# A clock that is set back further was probably wrong before, and waiting for it would misdate every note.
LONGEST_HOLD_SECONDS = 2 * 86400
_last = 0.0


def now() -> float:
    """Seconds since 1970, never the same twice: a coarse system clock must not tie two writes."""
    global _last
    current = time.time()
    _last = _last + _TICK if 0 <= _last - current < LONGEST_HOLD_SECONDS else current
    return _last


def resume(last_write: float) -> None:
    """Go on from where the previous daemon stopped."""
    global _last
    _last = last_write
