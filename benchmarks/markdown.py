"""Markdown tables on standard output, whole or a row at a time."""

from collections.abc import Iterable, Sequence


def table_row(cells: Iterable[object]) -> str:
    return "| " + " | ".join(map(str, cells)) + " |"


def line(cells: Iterable[object]) -> None:
    print(table_row(cells))


def header(cells: Sequence[str]) -> None:
    line(cells)
    line(["---"] * len(cells))


def print_table(title: str, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n{title}\n")
    header(columns)
    for row in rows:
        line(row)
