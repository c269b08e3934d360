"""Whole numbers and ranges of them, as users type them: 5, 2-4 or 2-4,8."""

import re

_RANGE = re.compile(r"([0-9]{1,9})(?:-([0-9]{1,9}))?")


def parse_range(word: str) -> range | None:
    """The numbers that "3" or "2-5" stands for, or None if the word is anything else."""
    match = _RANGE.fullmatch(word.strip())
    return range(int(match[1]), int(match[2] or match[1]) + 1) if match else None


def parse_ranges(text: str, least: int, most: int) -> list[range]:
    """A list of numbers and ranges between `least` and `most`, separated by commas or spaces."""
    ranges = []
    for word in text.replace(",", " ").split() or [text]:
        numbers = parse_range(word)
        if not numbers or numbers[0] < least or numbers[-1] > most:
            raise ValueError(f"{word!r} is not a number or a range (4-8) from {least} to {most:,}")
        ranges.append(numbers)
    return ranges
