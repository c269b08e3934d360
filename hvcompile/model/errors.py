"""One-line complaints about a model."""

import reprlib
from collections.abc import Iterable
from typing import Any


class ModelError(ValueError):
    """A model that cannot be used. The message names the field and the cause."""


def quote(value: object) -> str:
    """A short, printable rendering of something from a user's file."""
    text = (
        ascii(value)
        if isinstance(value, str)
        else reprlib.repr(value).encode("ascii", "backslashreplace").decode()
    )
    return text if len(text) <= 48 else text[:45] + "..."


def suggest(word: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown `word`, which names the nearest known one."""
    from difflib import get_close_matches

    nearest = get_close_matches(word[:64].lower(), list(known), n=1, cutoff=0)
    return f"; the nearest is {nearest[0]!r}" if nearest else ""


def check_fields(path: str, data: dict[str, Any], needed: tuple[str, ...], optional: tuple[str, ...]) -> None:
    known = needed + optional
    for key in data:
        if key not in known:
            place = f"{path[:-1]}: " if path else ""
            raise ModelError(f"{place}unknown field {quote(key)}{suggest(str(key), known)}")
    for key in needed:
        if key not in data:
            raise ModelError(f"{path}{key}: is missing")
