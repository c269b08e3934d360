"""Numbers and users' text, as messages show them."""


def count(number: int, noun: str) -> str:
    """A number with its noun: "1 point", "1,200 points"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def quote(text: str) -> str:
    """Text from a file or an option: short, and with no control characters."""
    return repr(text if len(text) <= 40 else text[:37] + "...")
