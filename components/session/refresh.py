"""How often live panels refresh. Guests' panels slow down together, so that a full room stays responsive."""

import time

from components.server.internals import session_id
from components.session.visitor import current_visitor

_REFRESHES_PER_SECOND = 12  # for all guests together
_STEPS = (0.5, 1, 2, 3, 5, 8)
_due: dict[str, float] = {}  # session → when it has stopped counting as a live viewer


def live_interval(wished: float) -> float:
    """Seconds to this panel's next refresh. Asking counts as being a live viewer until just after that."""
    if current_visitor().is_host:
        return wished
    now = time.monotonic()
    for session, due in list(_due.items()):
        if due < now:
            _due.pop(session, None)
    needed = len({*_due, session_id()}) / _REFRESHES_PER_SECOND
    interval = next(
        (step for step in (wished, *_STEPS) if step >= max(wished, needed)), max(wished, _STEPS[-1])
    )
    _due[session_id()] = now + interval + 1
    return interval


def has_drifted(interval: float, wished: float) -> bool:
    """Whether the room has changed enough to be worth the whole rerun that resets a panel's timer."""
    return not interval / 4 < live_interval(wished) < interval * 4
