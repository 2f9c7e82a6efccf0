"""With this folder on PYTHONPATH, the first process that is about to finish a file
named like PAUSE_AT writes its number to PAUSE_MARK and waits, so that a test can end it there."""

import os
import sys
import time
from contextlib import suppress
from fnmatch import fnmatch
from pathlib import Path


def pause(event, arguments):
    if event == "os.rename":
        name = Path(arguments[1]).name
        if fnmatch(name, os.environ["PAUSE_AT"]):
            with suppress(FileExistsError):
                Path(os.environ["PAUSE_MARK"]).symlink_to(str(os.getpid()))
                time.sleep(120)


sys.addaudithook(pause)
