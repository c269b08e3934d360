"""Turns the C templates' anonymous enums into macros, since C++26 forbids most arithmetic on enumerators."""

import re

_ENUM = re.compile(r"^enum \{([^{}#]*)\};", re.MULTILINE)
_PART = re.compile(
    r"\s*(?:(?P<comment>/\*.*?\*/)|(?P<name>\w+)(?:\s*=\s*(?P<value>(?:(?!/\*)[^,])+))?,?)", re.DOTALL
)


def enums_as_macros(source: str) -> str:
    return _ENUM.sub(lambda enum: _macros(enum[1]), source)


def _macros(body: str) -> str:
    lines: list[str] = []
    following = "0"
    for part in _PART.finditer(body):
        if not part["comment"]:
            value = " ".join((part["value"] or following).split())
            lines.append(
                f"#define {part['name']} " + (value if re.fullmatch(r"\w+", value) else f"({value})")
            )
            following = str(int(value) + 1) if value.isdigit() else f"{part['name']} + 1"
        elif lines and not re.match(r" *\n", part[0]):
            lines[-1] += " " + part["comment"]
        else:
            lines.append(part["comment"])
    return "\n".join(lines)
