"""Times the point reader, with NumPy's parser and without: `python -m benchmarks.reading`."""

import tempfile
import timeit
from functools import partial
from pathlib import Path
from unittest import mock

import numpy as np

from hvcompile.pointfiles import read_files
from hvcompile.pointfiles.text import TextTable

ROWS = 200_000


def main() -> None:
    points = np.random.default_rng(0).random((ROWS, 5))
    with tempfile.TemporaryDirectory() as folder:
        plain, log = Path(folder, "plain.txt"), Path(folder, "log.csv")
        np.savetxt(plain, points, fmt="%.17g")
        runs = np.column_stack([np.arange(ROWS) // 1000, points])
        np.savetxt(log, runs, fmt="%.6g", delimiter=",", header="run,a,b,c,d,e", comments="")
        print("| File | With NumPy's parser | Cell by cell |\n|---|---|---|")
        for path, groups in ((plain, None), (log, "run")):
            read = partial(read_files, [path], group_by=groups)
            fast = min(timeit.repeat(read, number=1, repeat=3))
            with mock.patch.object(TextTable, "_load", return_value=None):
                slow = min(timeit.repeat(read, number=1, repeat=3))
            print(f"| `{path.name}` | {fast:.2f} s | {slow:.2f} s |")


if __name__ == "__main__":
    main()
