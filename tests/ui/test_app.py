import subprocess
import sys

# A process can have only one application, and the tests' own is not of this class.
DOUBLE_CLICKS = """
from PySide6.QtGui import QFileOpenEvent
from regdesk.ui.app import Application
app = Application(None)
app.sendEvent(app, QFileOpenEvent("early.csv"))
app.open_files_with(lambda path: print(path.name))
app.sendEvent(app, QFileOpenEvent("late.regdesk"))
"""


def test_a_file_double_clicked_on_a_mac_opens_even_if_it_comes_before_the_window():
    done = subprocess.run([sys.executable, "-c", DOUBLE_CLICKS], capture_output=True, check=True)
    assert done.stdout.split() == [b"early.csv", b"late.regdesk"]
