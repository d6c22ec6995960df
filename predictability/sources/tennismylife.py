"""Downloading results files from TennisMyLife, or from a mirror laid out like it."""

import json
import re
import time
from dataclasses import dataclass
from http import HTTPStatus

import httpx

from predictability.errors import UserError
from predictability.sources.files import MAX_FILE_BYTES, MEGABYTE

USER_AGENT = "tennis-site/1.0 (non-commercial results sync)"
TIMEOUT = httpx.Timeout(20, connect=5)
MAX_SECONDS_A_FILE = 180
BACK_OFF_SECONDS = (0.5, 2.0)
MAX_RETRY_AFTER = 30
# The listing also holds backup copies, so only these exact names count.
RESULTS_FILE = re.compile(
    r"\d{4}(_wta|_challenger)?\.csv"
    r"|(atp_quali/)?\d{4}_atp_quali\.csv"
    r"|(wta_|challenger_)?ongoing_tourneys\.csv",
    re.ASCII,
)


class UnreachableError(UserError):
    """A failure that may pass, so another attempt is worth making."""

    retry_after = 0


@dataclass(frozen=True)
class Listed:
    name: str
    url: str
    size: int
    version: str


class ResultsSource:
    def __init__(self, base_url: str) -> None:
        self.root = base_url.rstrip("/").removesuffix("/data")
        self.client = httpx.Client(
            headers={"User-Agent": USER_AGENT}, timeout=TIMEOUT, follow_redirects=True
        )

    def close(self) -> None:
        self.client.close()

    def listing(self) -> list[Listed]:
        url = f"{self.root}/api/data-files"
        content = self._get(url)
        if content is None:
            raise UserError(f"{url} was not found. Check TENNIS_RESULTS_URL.")
        try:
            files = [
                self._listed(entry["name"], int(entry["size"]), entry["mtime"])
                for entry in json.loads(content)["files"]
                if RESULTS_FILE.fullmatch(entry["name"])
            ]
        except (ValueError, KeyError, TypeError) as error:
            raise UserError(f"{url} did not answer with a list of files.") from error
        if not files:
            raise UserError(f"{url} lists no results files.")
        return sorted({file.name: file for file in files}.values(), key=lambda file: file.name)

    def download(self, file: Listed) -> bytes | None:
        """None means that the file is not there, which is normal early in a season."""
        if file.size > MAX_FILE_BYTES:
            raise _too_large(file.url)
        return self._get(file.url, file.size)

    def _listed(self, path: str, size: int, mtime: object) -> Listed:
        name = path.rpartition("/")[2]
        folder = "atp_quali/" if "quali" in name else ""
        # The listing's own addresses are ignored: they lead away from a mirror.
        return Listed(name, f"{self.root}/data/{folder}{name}", size, f"{size} {mtime}"[:200])

    def _get(self, url: str, least_bytes: int = 0) -> bytes | None:
        for pause in BACK_OFF_SECONDS:
            try:
                return self._get_once(url, least_bytes)
            except UnreachableError as error:
                if error.retry_after > MAX_RETRY_AFTER:
                    raise
                time.sleep(max(pause, error.retry_after))
        return self._get_once(url, least_bytes)

    def _get_once(self, url: str, least_bytes: int) -> bytes | None:
        try:
            with self.client.stream("GET", url) as response:
                if response.status_code == HTTPStatus.NOT_FOUND:
                    return None
                _require_success(url, response)
                content = _read(url, response)
        except httpx.HTTPError as error:
            cause = str(error).rstrip(".") or type(error).__name__
            raise UnreachableError(f"{url} is unreachable or broke off: {cause}.") from error
        if content.lstrip().startswith(b"<"):
            raise UnreachableError(f"{url} answered with a web page instead of data.")
        if len(content) < least_bytes:
            raise UnreachableError(
                f"{url} was cut off after {len(content):,} of {least_bytes:,} bytes."
            )
        return content


def _require_success(url: str, response: httpx.Response) -> None:
    problem = f"{url} answered {response.status_code} {response.reason_phrase}."
    if response.is_server_error or response.status_code == HTTPStatus.TOO_MANY_REQUESTS:
        error = UnreachableError(problem)
        wait = response.headers.get("Retry-After", "")
        error.retry_after = int(wait) if wait.isdecimal() else 0
        raise error
    if response.status_code != HTTPStatus.OK:
        raise UserError(problem)


def _read(url: str, response: httpx.Response) -> bytes:
    if int(response.headers.get("Content-Length", 0)) > MAX_FILE_BYTES:
        raise _too_large(url)
    deadline = time.monotonic() + MAX_SECONDS_A_FILE
    content = bytearray()
    for chunk in response.iter_bytes():
        content += chunk
        if len(content) > MAX_FILE_BYTES:
            raise _too_large(url)
        if time.monotonic() > deadline:
            raise UnreachableError(f"{url} took more than {MAX_SECONDS_A_FILE} seconds.")
    return bytes(content)


def _too_large(url: str) -> UserError:
    return UserError(f"{url} is past the limit of {MAX_FILE_BYTES // MEGABYTE} MB for a file.")
