"""RegDesk: regression on the desktop. README.md in this folder is the map of the code."""

import os

__version__ = "3.0.0"

# Threaded OpenBLAS spins on a busy machine and starves the window. It reads this as numpy loads.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

# glibc hands freed memory back at once, until it has seen a block this large freed (mallopt(3)).
# Fetching it again for every temporary array doubled the time of a fit.
bytes(31 << 20)
