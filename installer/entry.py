"""What the launchers of an installed RegDesk run. The first argument is the launcher's path.

They take exit status 0 and 2 as the program's own word. After any other, the windowed launcher
shows a dialog that points to what was written on standard error.
"""

import faulthandler
import os
import sys

_TOLD = 2
# Another program's Qt, such as Anaconda's, would be loaded into ours.
_FOREIGN = ("QT_PLUGIN_PATH", "QT_QPA_PLATFORM_PLUGIN_PATH", "PYQTGRAPH_QT_LIB")


def start() -> int:
    # An administrator's regdesk.ini is looked for beside sys.executable.
    sys.executable = sys.argv.pop(1)
    for name in _FOREIGN:
        os.environ.pop(name, None)
    watched = os.environ.pop("REGDESK_WATCHED", None)
    if watched and sys.stderr:
        faulthandler.enable()

    try:
        from regdesk.cli import main

        status = main()
    except ImportError as error:
        sys.exit(f"FAILED: a part of RegDesk cannot be loaded. Install it again. ({error})")
    return _TOLD if watched and status else status


if __name__ == "__main__":
    sys.exit(start())
