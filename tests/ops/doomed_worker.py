"""A real worker that kills itself, as a power cut would, on reaching a given SQL statement."""

import os
import re
import signal
import sys

from django.db.backends.utils import CursorWrapper

from tennis_site.cli import main

if __name__ == "__main__":
    fatal = re.compile(sys.argv.pop())
    execute = CursorWrapper.execute

    def execute_or_die(cursor, sql, params=None):
        if fatal.search(sql):
            os.kill(os.getpid(), signal.SIGKILL)
        return execute(cursor, sql, params)

    CursorWrapper.execute = execute_or_die
    main()
