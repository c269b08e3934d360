"""The versioned JSON files that `verify` writes and reads back."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from hvcompile.files import write_atomic

FORMAT = 1
PathLike = str | os.PathLike[str]
Record = TypeVar("Record")


def write_records(path: PathLike, kind: str, records: list[dict[str, Any]]) -> None:
    text = json.dumps({"format": FORMAT, kind: records}, indent=1, allow_nan=False)
    # One line for each list of numbers, so that points read as a table.
    text = re.sub(r"\[\n[^\[\]{}]*\n *\]", lambda row: json.dumps(json.loads(row[0])), text)
    write_atomic(path, text + "\n")


def read_records(path: PathLike, kind: str, build: Callable[[dict[str, Any]], Record]) -> list[Record]:
    content = Path(path).read_bytes()
    try:
        data = json.loads(content)
        if data["format"] == FORMAT:
            return [build(record) for record in data[kind]]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        cause = f"it has no {error}" if isinstance(error, KeyError) else error
        raise ValueError(f"{path} is not a {kind} file from `hvcompile verify`: {cause}") from None
    raise ValueError(f"{path} has format {data['format']!r}, and this hvcompile reads format {FORMAT}")
