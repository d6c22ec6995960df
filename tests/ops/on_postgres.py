"""Run a command with DATABASE_URL on a throwaway PostgreSQL cluster."""

import os
import subprocess
import sys

from tests.ops.servers import Postgres

if __name__ == "__main__":
    postgres = Postgres()
    try:
        sys.exit(subprocess.call(sys.argv[1:], env=os.environ | {"DATABASE_URL": postgres.url}))
    finally:
        postgres.remove()
