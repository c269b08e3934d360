"""What is unclear or past a limit is refused, with the file, the line and the option that settles it."""

import bz2
import gzip
import io
import lzma
import sys

import numpy as np
import pytest

from hvcompile.pointfiles import PointFileError, read_files, source

# A file, what its message must say, and the options that the message points to, with the points they give.
UNCLEAR = [
    (
        "name,a,b\nx,1,2\n",
        "line 2, column 1 ('name'): 'x' is not a number. "
        "Name the objectives with --columns, such as --columns a,b",
        {"columns": "a,b"},
        [[1, 2]],
    ),
    ("x,1,2,3\n", "such as --columns 2-4", {"columns": "2-4"}, [[1, 2, 3]]),
    ("a,b\n1,2\n3,4,5\n", "line 3 has 3 cells where the header has 2", {"ignore_lines": "3"}, [[1, 2]]),
    ("1 2\n3 4 5\n6 7 8\n", "--ignore-lines 1", {"ignore_lines": "1"}, [[3, 4, 5], [6, 7, 8]]),
    (
        "a,b\n1,2\n3,\n",
        "line 3, column 2 ('b'): the cell is empty. Give --skip-missing",
        {"skip_missing": True},
        [[1, 2]],
    ),
    ("3,\n1,2\n", "line 1, column 2: the cell is empty", {"skip_missing": True}, [[1, 2]]),
    ("1\t2\t3\n4\t\t6\n", "line 2, column 2: the cell is empty", {"skip_missing": True}, [[1, 2, 3]]),
    ("#N/A,#N/A\n1,2\n", "line 1, column 1: '#N/A' is no value", {"skip_missing": True}, [[1, 2]]),
    ("a,b\n1,2\nNaN,3\n", "line 3, column 1 ('a'): the value is NaN", {"skip_missing": True}, [[1, 2]]),
    ("a,b\n1,2\n-inf,3\n", "line 3, column 1 ('a'): -inf would make", {"ignore_lines": "3"}, [[1, 2]]),
    (
        "a,b\n1,2\n#DIV/0!,3\n",
        "line 3, column 1 ('a'): '#DIV/0!' is not a number",
        {"ignore_lines": "3"},
        [[1, 2]],
    ),
    ("#REF!,#REF!\n1,2\n", "line 1, column 1: '#REF!' is not a number", {"ignore_lines": "1"}, [[1, 2]]),
    ("-nan(ind) -nan(ind)\n1 2\n", "line 1, column 1", {"skip_missing": True}, [[1, 2]]),
    ("1kg,2kg\n1,2\n", "line 1, column 1: '1kg' is not a number", {"header": True}, [[1, 2]]),
    ("a,b\n1,2\n1_0,3\n", "'1_0' is not a number", {"ignore_lines": "3"}, [[1, 2]]),
    ("a,b\n1,2\na,b\n3,4\n", "--ignore-lines 3", {"ignore_lines": "3"}, [[1, 2], [3, 4]]),
    (
        "ID,a,b\n17,1,2\n",
        "column 1 ('ID'), which from line 2 reads 17, looks like an id",
        {"columns": "all"},
        [[17, 1, 2]],
    ),
    ("a,b,Run\n1,2,7\n", "--columns a,b", {"group_by": "run"}, [[1, 2]]),
    (
        "1 .5 .5\n2 .4 .6\n3 .3 .7\n",
        "column 1, which from line 1 reads 1, 2, 3, looks like an id",
        {"columns": "2"},
        [[0.5], [0.4], [0.3]],
    ),
    (".5 .5 1\n.4 .6 1\n.3 .7 2\n", "--columns 1,2", {"columns": "1"}, [[0.5], [0.4], [0.3]]),
    ("a,b,contribution\n1,2,0.5\n", "does not look like an objective", {"columns": "a,b"}, [[1, 2]]),
    (
        "0,1\n0.5,0.25\n",
        "line 1 (0, 1) could be a point or the columns' names",
        {"header": True},
        [[0.5, 0.25]],
    ),
    ("0,1\n0.5,0.25\n", "--no-header", {"header": False}, [[0, 1], [0.5, 0.25]]),
    (
        "a;b\n1.250;2\n",
        "line 2, column 1 ('a'): '1.250' may have a thousands separator",
        {"decimal": ","},
        [[1250, 2]],
    ),
    ("a\tb\n1,250\t2\n", "--decimal", {"decimal": ","}, [[1.25, 2]]),
    ("a;b\n0,5;1.250\n", "--decimal", {"decimal": ","}, [[0.5, 1250]]),
    (
        "a,b\n1,5,2,5\n",
        "line 1 names 2 columns, but line 2 has 4 cells",
        {"ignore_lines": "1"},
        [[1, 5, 2, 5]],
    ),
    ('a,b\n1,2\n3,"4\n5,6\n', "line 3 opens a quote", {"ignore_lines": "3"}, [[1, 2], [5, 6]]),
    ("X,a,b\n4,1.5,3\n9,2.5,1\n", "column 1 ('X'), which", {"columns": "a,b"}, [[1.5, 3], [2.5, 1]]),
    ("...1,a,b\n4,1.5,3\n", "looks like an id", {"columns": "a,b"}, [[1.5, 3]]),
    ("a b\n4 1 3\n9 2 1\n", "give --header", {"header": True}, [[1, 3], [2, 1]]),
    ("My front\n4 1 3\n9 2 1\n", "give --ignore-lines 1", {"ignore_lines": "1"}, [[4, 1, 3], [9, 2, 1]]),
    ("x1,f1,f2,CV\n9,0,0,4\n9,1,3,0\n", "Give --violation CV", {"violation": "cv"}, [[1, 3]]),
    ("x1,f1,f2,g1,g2\n9,0,0,4,1\n", "Give --violation g1,g2", {"violation": "none"}, [[0, 0]]),
    (
        ",a,b\np,1,4\nq,3,2\nmin,1,2\nmax,3,4\n",
        "--ignore-lines 4-5",
        {"ignore_lines": "4-5"},
        [[1, 4], [3, 2]],
    ),
    (",a,b\np,1,4\nq,3,2\nstd,1.41,1.41\n", "labelled 'std'", {"ignore_lines": "4"}, [[1, 4], [3, 2]]),
    ("1|2\n3|4\n", "--delimiter", {"delimiter": "|"}, [[1, 2], [3, 4]]),
    ("a,b\n1,2\n".encode("utf-16"), "--encoding utf-16", {"encoding": "utf-16"}, [[1, 2]]),
]


@pytest.mark.parametrize(("text", "message", "settled", "points"), UNCLEAR)
def test_an_unclear_file_is_refused_until_an_option_settles_it(read, text, message, settled, points):
    with pytest.raises(PointFileError) as error:
        read(text)
    assert str(error.value).startswith("points.csv: ")
    assert message in str(error.value)
    assert "\n" not in str(error.value)
    assert read(text, **settled).points.tolist() == points


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("", {}, "holds no points"),
        ("# nothing\n\n", {}, "holds no points"),
        ("a,b\n", {}, "holds no points"),
        ("a,b\n1,\n", {"columns": "a,b", "skip_missing": True}, "holds no points: left out 1 row"),
        ("cost,mass\n1,2\n", {"columns": "cots"}, "Did you mean 'cost'"),
        ("1,3\n", {"columns": "cost"}, "the file has no header"),
        ("a,b\n1,2\n", {"columns": "0,1"}, "run from 1 to 2"),
        ("a,b\n1,2\n", {"columns": "1-999999999"}, "run from 1 to 2"),
        ("a,b\n1,2\n", {"columns": "a,1"}, "twice"),
        ("a,b\n1,2\n", {"columns": ""}, "empty name"),
        ("a,a\n1,2\n", {"columns": "a"}, "columns 1 and 2 are each called 'a'"),
        ("m (kg),m [lb]\n1,2\n", {"columns": "m"}, "columns 1 and 2 are each called 'm'"),
        ("a,b,c\n1,2,3\n", {"columns": "b,c", "maximize": "1"}, "not among the objectives"),
        ("a,b\n1,inf\n", {"maximize": "b"}, "infinite"),
        ("n,a,b,c\nx,1,2,\ny,err,err,\nz,3,4,5\nw,3,4,5\n", {"columns": "2,3"}, "line 3.*'err'"),
        ("a,b,note\n1,2,x\n3,4\n", {"columns": "a,b"}, "line 3 has 2 cells"),
        ('a,b,note\n1,2,"x\n3,4,y\n5,6,"z\n', {"columns": "a,b"}, "line 2 opens a quote"),
        (
            "n,a,b\nx,1,2\ny,3,4\nTotal,4,6\n",
            {"columns": "a,b"},
            "line 4, labelled 'Total'.*--ignore-lines 4",
        ),
        ("n,a,b\nx,1,2\ny,3,4\nMean,2,3\nSD,1,1\n", {"columns": "a,b"}, "--ignore-lines 4-5"),
        ("run,a,b\n1,1,2\n,3,4\n", {"group_by": "run"}, r"line 3, column 1 \('run'\): the cell is empty"),
        ("a;b\n0,5;0.5\n", {"decimal": ","}, "'0.5' is not a number with --decimal ,"),
        ("1 2\n", {"ignore_lines": "x"}, "not a list of lines"),
        ("1 2\n", {"delimiter": "ab"}, "cannot part numbers"),
        ("1 2\n", {"encoding": "rot13"}, "no text encoding"),
        (",a,b\n0,1,4\n1,3,2\n2,5,1\nmin,1,1\n", {"columns": "a,b"}, "line 5, labelled 'min'"),
        ('name,a,b\n"x",1,5,2\n', {"columns": "a,b"}, "line 1 names 3 columns"),
        ('"Run","first"\n"4","1","3"\n', {}, "line 1 names 2 columns"),
        ("a,b\n1.5,2,3\n", {"header": True}, "line 1 names 2 columns"),
        (b"PK\x03\x04\x14\0\0\0", {}, "is a workbook"),
        ("0.5 " * 33, {}, "33 objectives, and the limits are 1 and 32"),
        ("1 " * 10_001, {}, "more than 10,000 cells"),
        ("1" * (2**20 + 1), {}, "line 1 is longer than"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_faults(read, text, options, message):
    with pytest.raises(PointFileError, match=message):
        read(text, **options)


def test_a_point_that_is_merely_called_mean_is_a_point(read):
    assert len(read("pooling,a,b\nmax,1,2\nmin,3,4\nmean,2,1\n", columns="a,b").points) == 3


@pytest.mark.parametrize("fault", ["1,2,3,4", "1,2", "1,x,3", "1,,3", "1,2,3,,5"])
def test_a_fault_far_down_a_file_is_found(read, fault):
    with pytest.raises(PointFileError, match="line 501"):
        read("0.5,0.25,1.5,\n" * 500 + fault + "\n")


def test_a_column_that_starts_late_is_not_dropped(read):
    with pytest.raises(PointFileError, match="line 1, column 2: the cell is empty"):
        read("0.5,,1.5\n" * 500 + "1,2,3\n")


def test_size_limit_holds_after_decompression(read, monkeypatch):
    monkeypatch.setattr(source, "MAX_BYTES", 2**20)
    content = b"0.5 0.5\n" * (2**17 + 1)
    for data, name in ((content, "a.txt"), (gzip.compress(content), "a.gz")):
        with pytest.raises(PointFileError, match="more than 1 MiB"):
            read(data, name)
    assert len(read(content[8:], "a.txt").points) == 2**17


def test_line_limit(read):
    with pytest.raises(PointFileError, match="more than 10,000,000 lines"):
        read("\n" * 10_000_001)


@pytest.mark.parametrize(
    ("data", "name"),
    [(b"1 2\n", "a.gz"), (b"1 2\n", "a.bz2"), (lzma.compress(b"1 2\n" * 99)[:-20], "a.xz")],
    ids=["gz", "bz2", "xz"],
)
def test_damaged_archive(read, data, name):
    with pytest.raises(PointFileError, match=f"{name}: cannot be unpacked"):
        read(data, name)


@pytest.mark.parametrize(("name", "module"), [("a.gz", gzip), ("a.xz", lzma), ("a.bz2", bz2)])
def test_every_stream_of_an_archive_counts(read, name, module):
    first, second = module.compress(b"1 3\n"), module.compress(b"3 1\n")
    for padding in (0, 4, 2**17):
        assert read(first + bytes(padding) + second + bytes(padding), name).points.tolist() == [
            [1, 3],
            [3, 1],
        ]
    for damaged in (b"?" + second[1:], second[:12] + b"??" + second[14:], second[:-3]):
        with pytest.raises(PointFileError, match="cannot be unpacked"):
            read(first + damaged, name)


def test_gzip_needs_no_other_decompressor(read, monkeypatch):
    for name in ("lzma", "bz2"):
        monkeypatch.setitem(sys.modules, name, None)
    assert read(gzip.compress(b"1 3\n"), "a.gz").points.tolist() == [[1, 3]]


def saved(array):
    stream = io.BytesIO()
    np.save(stream, array)
    return stream.getvalue()


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (saved(np.array([[{}, 1]], dtype=object)), "not real numbers"),
        (saved(np.ones((2, 2), dtype=complex)), "not real numbers"),
        (saved(np.ones(3)), r"has shape \(3,\)"),
        (saved(np.ones((0, 3))), "holds no points"),
        (saved(np.ones((9, 3)))[:-8], "too short"),
        (saved(np.ones((9, 3))) * 2, "holds more after its first array"),
        (saved(np.ones((9, 3)))[:20], "damaged"),
        (saved(np.array([[1, 2], [np.nan, 1]])), "row 2, column 1: the value is NaN"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_arrays(read, data, message):
    with pytest.raises(PointFileError, match=message):
        read(data, "a.npy")


def test_files_are_matched_by_column_name(write):
    paths = [write("a,b\n1,2\n", "1.csv"), write("B,A\n4,3\n", "2.csv")]
    _, second = read_files(paths, maximize="a")
    assert (second.sets[0].points.tolist(), second.maximize) == ([[3, 4]], (True, False))
    with pytest.raises(PointFileError, match="--maximize differs"):
        read_files(paths, maximize="1")


def test_files_with_other_objectives_are_refused(write):
    first = write("a,b\n1,2\n", "1.csv")
    with pytest.raises(PointFileError, match=r"2\.csv has 3 objectives, but 1\.csv has 2"):
        read_files([first, write("1 3 5\n", "2.csv")])
    with pytest.raises(PointFileError, match="give --columns by number"):
        read_files([first, write("a,c\n1,2\n", "2.csv")])
    assert len(read_files([first, "2.csv"], columns="1,2")) == 2
