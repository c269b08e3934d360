"""Tables for the terminal and, on request, for the marked places in benchmarks/results/peers.md."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks.markdown import table_row
from hvcompile.files import write_atomic

ROOT = Path(__file__).resolve().parents[2]
PAGE = ROOT / "benchmarks" / "results" / "peers.md"


@dataclass(frozen=True)
class Report:
    limit: float  # seconds that a peer may take for one call
    write: bool

    def table(self, name: str, header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
        text = "\n".join(map(table_row, (header, ["---"] * len(header), *rows)))
        print(f"\n{text}\n", flush=True)
        if self.write:
            marked = re.compile(rf"(<!-- {name} -->\n).*?(<!-- end -->)", re.DOTALL)
            page, found = marked.subn(lambda m: f"{m[1]}\n{text}\n\n{m[2]}", PAGE.read_text(encoding="utf-8"))
            if not found:
                raise ValueError(f"{PAGE} has no place for the table {name!r}")
            write_atomic(PAGE, page)

    def image(self, name: str) -> Path:
        folder = PAGE.parent if self.write else ROOT / "build"
        folder.mkdir(exist_ok=True)
        return folder / name


def times(speedup: float) -> str:
    return f"{speedup:,.0f}x" if speedup >= 9.95 else f"{speedup:.1f}x" if speedup >= 1 else f"{speedup:.2g}x"


def duration(seconds: float) -> str:
    scale, unit = (1, "s") if seconds >= 0.9995 else (1e3, "ms") if seconds >= 0.9995e-3 else (1e6, "µs")
    return f"{seconds * scale:.3g} {unit}"
