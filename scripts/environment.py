"""Make the scripts' virtual environment match a requirements file, and print its Python.

Uses the standard library alone, since it runs before anything is installed.
"""

import fcntl
import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# A folder of its own, so that rebuilding it spares a .venv that the user made.
ENVIRONMENT = ROOT / ".venv" / "scripts"
PYTHON = ENVIRONMENT / "bin" / "python"
RECEIPT = ENVIRONMENT / "installed"
BASE = "requirements.txt"


def entry(name: str) -> str:
    content = (ROOT / name).read_bytes() + f"{ROOT} {sys.version_info[:2]}".encode()
    return f"{name} {hashlib.sha256(content).hexdigest()}"


def prepare(requirements: str) -> None:
    installed = set(
        RECEIPT.read_text().splitlines() if RECEIPT.exists() and PYTHON.exists() else ()
    )
    wanted = {entry(BASE), entry(requirements)}
    if wanted <= installed:
        return
    print(
        f"Installing {requirements} into {ENVIRONMENT}. This takes a minute, once.", file=sys.stderr
    )
    # Without a receipt, whatever an interrupted install leaves behind is thrown away next time.
    RECEIPT.unlink(missing_ok=True)
    if installed != {entry(BASE)}:
        call(sys.executable, "-m", "venv", "--clear", ENVIRONMENT)
    call(PYTHON, "-m", "pip", "install", "--disable-pip-version-check", "-qr", ROOT / requirements)
    RECEIPT.write_text("\n".join(wanted))


def call(*command: str | Path) -> None:
    if subprocess.run(command, stdout=sys.stderr, close_fds=False).returncode:
        sys.exit("The installation failed, for the reason above. Run this again to retry.")


if __name__ == "__main__":
    try:
        ENVIRONMENT.parent.mkdir(exist_ok=True)
        with (ENVIRONMENT.parent / "scripts.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            # A pip that outlives this process then keeps the next start waiting.
            os.set_inheritable(lock.fileno(), True)
            prepare(sys.argv[1])
    except OSError as error:
        sys.exit(f"The installation failed: {error}")
    except KeyboardInterrupt:
        sys.exit("Interrupted. The next start installs afresh.")
    print(PYTHON)
