"""A point file's bytes and text, within the limits."""

import io
import sys
from pathlib import Path
from typing import IO

from hvcompile.files import COMPRESSORS, compressor

MAX_BYTES = 512 * 2**20  # after decompression
MAX_LINES = 10_000_000
MAX_LINE_LENGTH = 2**20
MAX_COLUMNS = 10_000

STDIN = "<stdin>"
CSV_SUFFIXES = (".csv", ".tsv", ".tab")


class PointFileError(ValueError):
    """A fault in a point file. `read_files` puts the file's name before the message."""


def suffix(path: str) -> str:
    """The suffix that tells a file's format: .csv for both a.CSV and a.csv.gz."""
    name = Path(path.lower())
    return (name.with_suffix("") if name.suffix in COMPRESSORS else name).suffix


def _too_large() -> PointFileError:
    return PointFileError(f"holds more than {MAX_BYTES // 2**20} MiB, the limit for a point file. Split it.")


def _read_limited(stream: IO[bytes], expected: int = 0) -> bytes:
    chunks, size = [], 0
    while chunk := stream.read(max(expected - size, 2**20)):
        chunks.append(chunk)
        size += len(chunk)
        if size > MAX_BYTES:
            raise _too_large()
    return b"".join(chunks)


def read_bytes(path: str) -> bytes:
    """A file's content, unpacked. The path "-" is standard input."""
    if path == "-":
        return _read_limited(sys.stdin.buffer)
    with open(path, "rb") as stream:
        size = Path(path).stat().st_size
        if size > MAX_BYTES:
            raise _too_large()
        module = compressor(path)
        if module is None:
            return _read_limited(stream, size)

        import lzma
        import zlib

        try:
            with module.open(stream) as unpacked:
                return _read_limited(unpacked)
        except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
            raise PointFileError(f"cannot be unpacked: {error}") from None


def decode(data: bytes, encoding: str) -> str:
    """The text, with every line ending as a newline. Bytes that are not UTF-8 in a label do no harm."""
    try:
        text = io.TextIOWrapper(io.BytesIO(data), encoding, errors="surrogateescape").read()
    except LookupError:
        raise PointFileError(f"--encoding {encoding!r} is no text encoding that Python knows") from None
    except UnicodeError as error:
        raise PointFileError(f"is not {encoding} text: {error}") from None
    if text.count("\0", 0, 200) > 1:
        raise PointFileError(
            f"is not {encoding} text. Give --encoding utf-16 for Windows' Unicode text, save a spreadsheet "
            "as CSV, and give a compressed file its .gz, .xz or .bz2 suffix."
        )
    return text


def split_lines(text: str) -> list[str]:
    # Counting first keeps a file of nothing but newlines from becoming gigabytes of list.
    if len(text) > MAX_LINES and text.count("\n", 0, -1) >= MAX_LINES:
        raise PointFileError(f"has more than {MAX_LINES:,} lines, the limit for a point file. Split it.")
    lines = text.split("\n")
    if len(text) > MAX_LINE_LENGTH and max(map(len, lines)) > MAX_LINE_LENGTH:
        number = next(i for i, line in enumerate(lines, 1) if len(line) > MAX_LINE_LENGTH)
        raise PointFileError(
            f"line {number} is longer than {MAX_LINE_LENGTH:,} characters, the limit. Write one point a line."
        )
    return lines
