"""Gives Python under Wine the clock of Windows, which ticks 64 times a second.

Dask reads the time until it gets the same one five times over. With Wine's fine clock, it would never start.
"""

import time

_fine_time = time.time
time.time = lambda: _fine_time() * 64 // 1 / 64
