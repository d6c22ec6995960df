"""Install the site outside the checkout, from a wheel and from a git URL, and serve its demo.

Run it as `python -m scripts.check_install`. The git URL installs the last commit.
"""

import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.ops.servers import wait_for
from tests.ops.stack import ROOT, Stack, Staff

PAGES = ["/", "/atp/", "/wta/", "/how-to-read/", "/model/", "/predictions/", "/performance/"]
OTHER_PATHS = ["/api/v1/", "/api/v1/docs/", "/healthz"]


def call(*command: str | Path) -> None:
    subprocess.run(command, check=True)


def check_demo(program: Path, folder: Path) -> None:
    folder.mkdir()
    with Stack(folder) as stack:
        start = time.monotonic()
        site = stack.start_site("serve", "--demo", program=[program])
        pages = [stack.get(path, follow_redirects=True).raise_for_status().text for path in PAGES]
        print(f"The demo was up after {time.monotonic() - start:.1f} s.", flush=True)
        assert all("Simulated demo" in page for page in pages)
        staff = Staff(stack, site)
        pages.append(staff.recompute(tour="atp"))
        for path in {*OTHER_PATHS, *re.findall(r'"(/static/[^"]+)"', "".join(pages))}:
            stack.get(path).raise_for_status()
        wait_for(lambda: "run done" in staff.operations(), "the worker")
        site.terminate()
        assert site.wait(30) == 0, site.output()


def main(folder: Path) -> None:
    call(sys.executable, "-m", "build", "--quiet", "--outdir", folder, ROOT)
    call(sys.executable, "-m", "venv", folder / "env")
    pip = (folder / "env/bin/pip", "--quiet", "--disable-pip-version-check")
    for name, source in (("wheel", next(folder.glob("*.whl"))), ("git", f"git+{ROOT.as_uri()}")):
        print(f"Installing {source}", flush=True)
        call(*pip, "install", source)
        check_demo(folder / "env/bin/tennis-site", folder / name)
        call(*pip, "uninstall", "--yes", "tennis-site")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="tennis-install-") as scratch:
        main(Path(scratch))
