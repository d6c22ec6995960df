"""A file from disk or memory, and the limits on its size."""

from pathlib import Path

from predictability.errors import UserError

MEGABYTE = 2**20
MAX_FILE_BYTES = 64 * MEGABYTE
MAX_WORKBOOK_BYTES = 128 * MEGABYTE  # once unzipped
MAX_ROWS = 1_000_000
MAX_CELLS = 25_000_000

File = Path | str | tuple[str, bytes]
"""A path, or a name with its content."""


def name_of(file: File) -> str:
    """The last part of its path, without characters that cannot be shown or stored."""
    name = Path(file[0] if isinstance(file, tuple) else file).name
    return "".join(letter if letter.isprintable() else " " for letter in name)[-255:]


def content_of(file: File) -> bytes:
    if isinstance(file, tuple):
        data = file[1]
    else:
        try:
            with Path(file).open("rb") as stream:
                data = stream.read(MAX_FILE_BYTES + 1)
        except OSError as error:
            raise UserError(f"{file} cannot be read: {error.strerror}.") from error
    if len(data) > MAX_FILE_BYTES:
        raise too_large(name_of(file), f"{MAX_FILE_BYTES // MEGABYTE} MB")
    return data


def too_large(name: str, limit: str) -> UserError:
    return UserError(f"{name} is past the limit of {limit}. Split it into smaller files.")
