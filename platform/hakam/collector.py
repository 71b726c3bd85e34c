"""How often Python looks for cycles. Hakam's data has few, and a look at all that Django has loaded takes 80 ms."""

import atexit
import gc


def for_commands() -> None:
    """A corpus is millions of small lists, on which the collector would spend a third of the time."""
    gc.set_threshold(100_000, 10, 10)
    atexit.register(gc.freeze)  # or the exit would search them all again


def for_requests() -> None:
    """Call it once the code is loaded. A request then waits about 10 ms at most."""
    gc.freeze()
    gc.set_threshold(20_000, 10, 10)
