"""Fuzzes the point reader. Needs atheris: `python fuzz/point_reader.py -max_total_time=120`.

Any bytes, under any options, give points or a one-line refusal, and the fast and the careful parser agree.
A known table, saved in any of the usual ways, gives its own numbers or a refusal, and never other numbers.
"""

import contextlib
import csv
import io
import sys
import warnings

import atheris
import numpy as np

with atheris.instrument_imports(include=["hvcompile.pointfiles"]):
    from hvcompile.pointfiles import PointFileError
    from hvcompile.pointfiles.options import Reading
    from hvcompile.pointfiles.reader import load_table, read_table
    from hvcompile.pointfiles.text import TextTable
    from hvcompile.pointfiles.writer import write_rows

# Random bytes seldom spell a table, so most bytes stand for one of these.
WORDS = [
    *',,,;;\t\t  \n\n\n""#%/-+.0112359e',
    *("\r\n", "\r", "\ufeff", "\xa0", "\x0c", "\x1c", "\u2028", "−", "1.5", "2,5", "1.250", "1e999", "1D+2"),
    *(
        "a",
        "b",
        "id",
        "f1",
        "f2",
        "x1",
        "nan",
        "inf",
        "n/a",
        "#N/A",
        "Total",
        "=1",
        "violation",
        "Unnamed: 0",
    ),
    *("number", "state", "values_0", "COMPLETE", "system_attrs_constraints", "(1.0,)", "0,1,2", "1 2\n"),
]
SPECS = [None, None, None, "1", "2,1", "1-3", "all", "a", "b,a", "f*", "0", "[", '"', "none"]
NPY = b"\x93NUMPY\x01\x00"


def read(data, suffix, reading):
    try:
        return read_table(load_table(data, suffix, reading), "fuzz", reading)
    except PointFileError as error:
        assert str(error).isprintable(), ascii(str(error))
        return None


def check_parsers_agree(table):
    columns, rows = sorted(table.numeric), range(len(table))
    with contextlib.suppress(PointFileError):
        careful = [[cell.strip() for cell in cells] for cells in table.cells(rows)]
        assert np.column_stack(table.texts(range(table.width))).tolist() == careful
    for decimal in ".,":
        fast = table.parse_with_numpy(columns, rows, decimal) if columns else None
        if fast is not None:
            assert np.array_equal(fast, table.parse_by_cell(columns, rows, decimal, False), equal_nan=True)


def any_bytes(source):
    pick = source.PickValueInList
    reading = Reading(
        columns=pick(SPECS),
        maximize=pick(SPECS),
        group_by=pick(SPECS),
        violation=pick(SPECS),
        header=pick([None, None, True, False]),
        delimiter=pick([None, None, None, None, ",", ";", "tab", "space", "|"]),
        decimal=pick([None, None, ".", ","]),
        ignore_lines=pick([None, None, "1", "2-3"]),
        skip_missing=source.ConsumeBool(),
        selecting=source.ConsumeBool(),
    )
    suffix, form = pick([".csv", ".txt"]), pick(["words", "words", "words", "bytes", "array"])
    data = source.ConsumeBytes(source.remaining_bytes())
    if form == "words":
        data = "".join(WORDS[byte % len(WORDS)] for byte in data).encode()
    elif form == "array":
        valid = b"{'descr': '<f8', 'fortran_order': False, 'shape': (2, 2), }"
        header = valid[: data[0] % 64] + data[2:6] + valid[data[1] % 64 :] if len(data) > 1 else valid
        data = NPY + len(header).to_bytes(2, "little") + header + data[6:]
    for options in (reading, Reading()):
        if (file := read(data, suffix, options)) is None:
            continue
        assert all(note.isprintable() for note in file.notes), ascii(file.notes)
        assert sorted(row for each in file.sets for row in each.rows) == list(range(len(file.points)))
        assert options.selecting or not np.isnan(file.points).any()
        if isinstance(file.table, TextTable):
            check_parsers_agree(file.table)
        every = np.arange(len(file.points))
        with (
            contextlib.redirect_stdout(io.TextIOWrapper(io.BytesIO())),
            contextlib.redirect_stderr(io.StringIO()),
        ):
            write_rows(None, file, every, {"extra": every / 2}, union=False, verbatim=False)


def known_table(source):
    pick = source.PickValueInList
    delimiter = pick([",", ";", "\t"])
    decimal = pick([".", ","])
    k, n = source.ConsumeIntInRange(2, 4), source.ConsumeIntInRange(1, 6)
    points = [[pick([0, 1, 2, 3, -7, 0.5, 1.125, 12.25, 1e-07, 1250.5]) for _ in range(k)] for _ in range(n)]
    rows = [[str(value).replace(".", decimal) for value in point] for point in points]
    names = [f"cost {i}" for i in "abcd"[:k]]
    headed, labelled = source.ConsumeBool(), source.ConsumeBool()
    if headed:
        rows.insert(0, list(names))
    if headed and labelled:
        for row in rows:
            row.insert(0, "x" + "".join(pick(WORDS) for _ in range(source.ConsumeIntInRange(0, 6))))
        rows[0][0] = "name"
    rows = [row + [""] * source.ConsumeIntInRange(0, 1) for row in rows] if source.ConsumeBool() else rows
    rows.insert(source.ConsumeIntInRange(0, len(rows)), pick([[], [""] * k]))
    rows[:0] = pick([[], [["Results"]], [["Results of run 3"], []], [["Results", *[""] * k]]])
    text = io.StringIO()
    quoting = pick([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    csv.writer(text, delimiter=delimiter, quoting=quoting).writerows(rows)
    file = read(text.getvalue().encode(), ".csv", Reading(columns=",".join(names) if headed else None))
    assert file is None or file.points.tolist() == points, ascii(text.getvalue())


def fuzz(data):
    source = atheris.FuzzedDataProvider(data)
    source.PickValueInList([any_bytes, any_bytes, known_table])(source)


if __name__ == "__main__":
    warnings.simplefilter("error")
    atheris.Setup([sys.argv[0], "-max_len=400", "-len_control=0", *sys.argv[1:]], fuzz)
    atheris.Fuzz()
