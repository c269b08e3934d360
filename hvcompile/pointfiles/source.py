"""A point file's bytes and text, within the limits."""

import importlib
import io
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO

from hvcompile.files import COMPRESSORS

MAX_BYTES = 512 * 2**20  # after decompression
MAX_LINES = 10_000_000
MAX_LINE_LENGTH = 2**20
MAX_COLUMNS = 10_000

STDIN = "<stdin>"
CSV_SUFFIXES = (".csv", ".tsv", ".tab")
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # how .xlsx and .ods files start, and .xls files


class PointFileError(ValueError):
    """A fault in a point file. `read_files` puts the file's name before the message."""


def suffix(path: str) -> str:
    """The suffix that tells a file's format: .csv for both a.CSV and a.csv.gz."""
    name = Path(path.lower())
    return (name.with_suffix("") if name.suffix in COMPRESSORS else name).suffix


def _chunks(stream: IO[bytes]) -> Iterator[bytes]:
    return iter(lambda: stream.read(2**16), b"")


def _unpacked(chunks: Iterable[bytes], packing: str) -> Iterator[bytes]:
    """Every stream of a compressed file. `lzma.open` and `bz2.open` stop in silence at a damaged one."""
    module = importlib.import_module("zlib" if packing == ".gz" else COMPRESSORS[packing])
    start = {
        ".gz": lambda: module.decompressobj(wbits=31),
        ".xz": lambda: module.LZMADecompressor(),
        ".bz2": lambda: module.BZ2Decompressor(),
    }[packing]
    stream, room = None, MAX_BYTES + 1
    for chunk in chunks:
        while chunk := chunk if stream else chunk.lstrip(b"\0"):  # Zeros may pad the gap between streams.
            stream = stream or start()
            try:
                content = stream.decompress(chunk, room)
            except MemoryError:
                raise
            except Exception as error:  # Each module has its own kind.
                raise PointFileError(f"cannot be unpacked: {error}") from None
            yield content
            room -= len(content)
            chunk, stream = (stream.unused_data, None) if stream.eof else (b"", stream)
    if stream:
        raise PointFileError("cannot be unpacked: it is cut short")


def _joined(chunks: Iterable[bytes], known_size: int = 0) -> bytes:
    content = io.BytesIO()
    for chunk in chunks:
        if max(content.tell() + len(chunk), known_size) > MAX_BYTES:
            raise PointFileError(
                f"holds more than {MAX_BYTES // 2**20} MiB, the limit for a point file. Split it."
            )
        content.write(chunk)
    return content.getvalue()


def read_bytes(path: str) -> bytes:
    """A file's content, unpacked. The path "-" is standard input."""
    if path == "-":
        return _joined(_chunks(sys.stdin.buffer))
    packing = Path(path).suffix.lower()
    with open(path, "rb") as stream:
        chunks = _unpacked(_chunks(stream), packing) if packing in COMPRESSORS else _chunks(stream)
        return _joined(chunks, Path(path).stat().st_size)


def decode(data: bytes, encoding: str) -> str:
    """The text, with every line ending as a newline. Bytes that are not UTF-8 in a label do no harm."""
    if data.startswith(_WORKBOOKS):
        raise PointFileError("is a workbook, or another archive such as .npz. Save the table as CSV or .npy.")
    try:
        text = io.TextIOWrapper(io.BytesIO(data), encoding, errors="surrogateescape").read()
    except LookupError:
        raise PointFileError(f"--encoding {encoding!r} is no text encoding that Python knows") from None
    except UnicodeError as error:
        raise PointFileError(f"is not {encoding} text: {error}") from None
    if text.count("\0", 0, 200) > 1:
        raise PointFileError(
            f"is not {encoding} text. Give --encoding utf-16 for Windows' Unicode text, "
            "and give a compressed file its .gz, .xz or .bz2 suffix."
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
