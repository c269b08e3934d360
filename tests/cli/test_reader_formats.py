"""Files as they are really saved give the same points as a clean one."""

import bz2
import gzip
import io
import lzma

import numpy as np
import pytest

POINTS = [[1250.5, 0.25, -4.5], [980.25, 0.5, 3.125], [2100.0, 0.125, 2.75]]
ROWS = "1250.5,0.25,-4.5\n980.25,0.5,3.125\n2100,0.125,2.75\n"
CLEAN = "cost,mass,drag\n" + ROWS
SPACED = CLEAN.replace(",", " ")
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


def quoted(text, delimiter):
    return "".join('"' + line.replace(delimiter, f'"{delimiter}"') + '"\n' for line in text.splitlines())


HEADED = {
    "clean": CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no final newline": CLEAN.strip(),
    "byte-order mark": "\ufeff" + CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": EUROPEAN,
    "decimal commas and tabs": EUROPEAN.replace(";", "\t"),
    "decimal commas and spaces": EUROPEAN.replace(";", " "),
    "decimal commas in quotes": quoted(EUROPEAN, ";").replace(";", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": SPACED,
    "aligned": "  " + CLEAN.replace(",", "  \t ").replace("\n", " \n  "),
    "quotes": quoted(CLEAN, ","),
    "quotes and spaces": quoted(SPACED, " "),
    "space after separator": quoted(CLEAN, ",").replace(",", ", "),
    "trailing separators": CLEAN.replace("\n", ",,\n"),
    "trailing separators in the data": "cost,mass,drag\n" + ROWS.replace("\n", ",\n"),
    "trailing tabs in the data": "cost\tmass\tdrag\n" + ROWS.replace(",", "\t").replace("\n", "\t\n"),
    "one trailing separator": CLEAN.replace("3.125", "3.125,"),
    "leading empty column": "," + CLEAN.replace("\n", "\n,"),
    "empty rows": CLEAN.replace("3.125\n", '3.125\n\n,,\n  \n"","",""\n') + ",,\n",
    "comments": "# made by a script, today\n" + CLEAN.replace("3.125\n", "3.125\n# so far, so good\n"),
    "other comments": "% made, today\n" + CLEAN.replace("3.125\n", "3.125\n// so far, so good\n%%\n//end\n"),
    "R's write.table, filtered": '"cost" "mass" "drag"\n"7" 1250.5 0.25 -4.5\n"2" 980.25 0.5 3.125\n'
    '"4" 2100 0.125 2.75\n',
    "R's write.table, with commas": '"cost","mass","drag"\n"u",1250.5,0.25,-4.5\n"v",980.25,0.5,3.125\n'
    '"w",2100,0.125,2.75\n',
    "title": "Results, run 3\n\n" + CLEAN,
    "padded title": "Results,,\n,,\n" + CLEAN,
    "title over spaces": "Results of run 3\n" + SPACED,
    "title as wide as the table": "My best front\n" + SPACED,
    "metadata": "Seed,42\nSize,100\nDate,2024-05-01\nRuns,3\nSteps,9\n\n" + CLEAN,
    "separator line": "sep=;\n" + EUROPEAN,
    "units": "cost,mass,drag\nEUR,kg,N\n" + ROWS,
    "group names": "money,physics,\n" + CLEAN,
    "minus sign": CLEAN.replace("-", "−"),
    "exponents": CLEAN.replace("1250.5", "1.2505E+03"),
    "Fortran's exponents": CLEAN.replace("1250.5", "0.12505D+04"),
    "pandas' index": ",cost,mass,drag\n7,1250.5,0.25,-4.5\n2,980.25,0.5,3.125\n4,2100,0.125,2.75\n",
    "pandas' index, saved twice": (
        ",Unnamed: 0,cost,mass,drag\n0,7,1250.5,0.25,-4.5\n1,2,980.25,0.5,3.125\n2,4,2100,0.125,2.75\n"
    ),
    "R's write.table": '"cost" "mass" "drag"\n"1" 1250.5 0.25 -4.5\n"2" 980.25 0.5 3.125\n'
    '"3" 2100 0.125 2.75\n',
}


@pytest.mark.parametrize("form", HEADED)
def test_a_table_reads_the_same_however_it_was_saved(read, form):
    file = read(HEADED[form])
    assert file.points.tolist() == POINTS
    assert file.names == ("cost", "mass", "drag")
    assert len(file.sets) == 1
    assert read(HEADED[form], columns="DRAG,Cost").points.tolist() == [[row[2], row[0]] for row in POINTS]


@pytest.mark.parametrize(
    "text",
    [
        ROWS,
        ROWS.replace(",", ";").replace(".", ","),
        ROWS.replace(",", "\t"),
        ROWS.replace(",", " ").replace(".", ","),
        ROWS.replace("\n", ",\n"),
        "My front\n" + ROWS,
        "The front of run 3\n" + ROWS.replace(",", " "),
        "Front number 3\n" + ROWS.replace(",", " "),
        "# cost,mass,drag\n" + ROWS,
    ],
)
def test_no_header(read, text):
    assert read(text, "points.txt").points.tolist() == POINTS


def test_numpy_savetxt_header_names_the_columns(write, read):
    text = io.StringIO()
    np.savetxt(text, POINTS, header="cost mass drag")
    assert read(text.getvalue(), "points.txt", columns="mass").points.tolist() == [[0.25], [0.5], [0.125]]


@pytest.mark.parametrize(
    "label",
    [
        '"a, b"',
        '"two\n\nlines"',
        '"x\n1 2\n3 4\n5 6\ny"',
        '5" pipe',
        "#1",
        "%1",
        "//host/a",
        pytest.param('"' + "long, " * 100_000 + '"', id="long"),
        "a;1;2;3;4;5",
        "x 1 2 3 4 5",
        "a\tb",
    ],
)
def test_labels_do_not_disturb_the_numbers(read, label):
    text = "name,cost,mass,drag\n" + "".join(f"{label},{row}\n" for row in ROWS.splitlines())
    assert read(text, columns="2-4").points.tolist() == POINTS


def test_a_trailing_tab_is_no_column_of_row_numbers(read):
    assert read("layers\tloss\n1\t0.5\t\n2\t0.25\t\n", columns="layers").points.tolist() == [[1], [2]]


def test_lines_count_past_a_quoted_line_break(read):
    assert read('n,a,b\n"x\ny",1,2\n\nz,3,4\n', columns="a,b").lines.tolist() == [2, 5]


def test_labels_in_another_encoding_do_no_harm(read):
    assert read("name,a,b\nMüller,1,2\n".encode("cp1252"), columns="a,b").points.tolist() == [[1, 2]]


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_encoding_option(read, encoding):
    assert read("größe\tb\n1\t2\n".encode(encoding), encoding=encoding).names == ("größe", "b")


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("xz", lzma), ("BZ2", bz2)])
def test_compressed(read, suffix, module):
    assert read(module.compress(CLEAN.encode()), f"points.csv.{suffix}").points.tolist() == POINTS


@pytest.mark.parametrize(
    ("text", "decimal", "points"),
    [
        ('a,b\n"1,250.5",2\n', ".", [[1250.5, 2]]),
        ("a;b\n1.250,5;2\n", ",", [[1250.5, 2]]),
        ("a;b\n1\xa0250,5;2\n", ",", [[1250.5, 2]]),
        ("1\xa0250,5\t2\n", ",", [[1250.5, 2]]),
        ("a;b\n1.250;2\n", ",", [[1250, 2]]),
        ("a;b\n1.250;2\n", ".", [[1.25, 2]]),
        ("a;b\n1.250;0.5\n", None, [[1.25, 0.5]]),
        ("a;b\n1,250;2\n", None, [[1.25, 2]]),
        ("a\tb\n1,250\t2\n", ".", [[1250, 2]]),
        ("a\tb\n1,250\t2,5\n", None, [[1.25, 2.5]]),
    ],
)
def test_decimal_marks(read, text, decimal, points):
    assert read(text, "a.txt", decimal=decimal).points.tolist() == points


def test_every_digit_survives(read):
    points = np.random.default_rng(0).standard_normal((300, 3)) * [1e-300, 1, 1e300]
    text = "".join(";".join(map(repr, row)) + "\n" for row in points.tolist())
    for form in (text, text.replace(".", ","), text.replace("-", "−")):
        assert np.array_equal(read(form).points, points)


@pytest.mark.parametrize(
    ("text", "name", "sizes"),
    [
        ("1 2\n2 1\n\n\n3 3\n# next\n4 4\n\n", "a.txt", [2, 1, 1]),
        ("#\n1\t2\n2\t1\n \n3\t3\n", "a.dat", [2, 1]),
        ("f g\n1 2\n\n3 3\n", "a.txt", [1, 1]),
        ("1\t2\n2\t1\n\n3\t3\n", "a.TSV", [3]),
        ("f\tg\n1\t2\n\n3\t3\n", "a.txt", [2]),
        ("1,2\n2,1\n\n3,3\n", "a.txt", [3]),
        ("1 2\n2 1\n\n3 3\n", "a.csv", [3]),
    ],
)
def test_blank_lines_divide_sets_only_in_plain_files(read, text, name, sizes):
    assert [len(each.points) for each in read(text, name).sets] == sizes


def test_an_ignored_line_divides_no_sets(read):
    assert [len(each.points) for each in read("1 2\noops\n2 1\n", "a.txt", ignore_lines="2").sets] == [2]


def test_groups_are_in_numeric_order_or_else_in_order_of_appearance(read):
    file = read("method,gen,a,b\nz,10,1,1\nz,9,2,2\ny,9,3,3\nz,10.0,4,4\n", group_by="method,gen")
    found = [(each.label, each.points[:, 0].tolist()) for each in file.sets]
    assert found == [("z/9", [2]), ("z/10", [1, 4]), ("y/9", [3])]


def test_a_word_among_numbered_groups_is_pointed_out(read, capsys):
    assert len(read("gen,a,b\n1,1,1\nNaN,2,2\n2,3,3\n", group_by="gen").sets) == 3
    assert "line 3, column 1 ('gen') is 'NaN'" in capsys.readouterr().err


def test_long_seeds_stay_apart(read):
    assert len(read(f"seed,a,b\n{2**60},1,1\n{2**60 + 1},2,2\n", group_by="seed").sets) == 2


@pytest.mark.parametrize("dtype", ["<f8", ">f4", "i2"])
def test_npy(read, dtype):
    array = np.asfortranarray(np.array([[[5, 2], [3, 4]], [[1, 6], [7, 0]]], dtype=dtype))
    for saved, sets in ((array, array.tolist()), (array[0], [array[0].tolist()])):
        stream = io.BytesIO()
        np.save(stream, saved)
        assert [each.points.tolist() for each in read(stream.getvalue(), "a.npy").sets] == sets


@pytest.mark.parametrize(
    ("spec", "first_row"),
    [
        ("3,1", [3, 1]),
        ("2-4", [2, 3, 4]),
        ("1 2", [1, 2]),
        ("F*", [1, 2]),
        ("all", [1, 2, 3, 4, 5]),
        ("Mass  (KG), f1", [3, 1]),
        ("mass", [3]),
        ("a, b", [4]),
        ('"a, b",cafe\u0301', [4, 5]),
    ],
)
def test_columns_option(read, spec, first_row):
    assert read('f1,f2,mass (kg),"a, b",café\n1,2,3,4,5\n', columns=spec).points.tolist() == [first_row]


def test_exact_case_tells_names_apart(read):
    assert read("n,N\n1,2\n", columns="N,n").points.tolist() == [[2, 1]]


@pytest.mark.parametrize("spec", ["B", "3"])
def test_maximize_numbers_count_the_files_columns(read, spec):
    assert read("name,a,b,c\nx,1,2,3\n", columns="2-4", maximize=spec).maximize == (False, True, False)


def test_skip_missing(read, capsys):
    file = read("a,b\n1,\n2,3\nn/a,4\nnan,5\n6,7\n", skip_missing=True)
    assert (file.points.tolist(), file.lines.tolist()) == ([[2, 3], [6, 7]], [3, 6])
    assert "left out 3 rows" in capsys.readouterr().err


@pytest.mark.parametrize("text", ["1 4\n2 3\n3 2\n4 1\n", "1 2 3\n2 3 1\n3 1 2\n", "0,1\n0.5,0.5\n1,0\n"])
def test_a_small_typed_front_is_no_id_and_no_header(read, text):
    assert len(read(text, "a.txt").points) == text.count("\n")


def test_what_was_assumed_is_said(read, capsys):
    read("Results\n,a,b\n0,1,2\n# 1,5,5\n")
    assert capsys.readouterr().err.splitlines() == [
        "points.csv: took line 1 as a title.",
        "points.csv: took line 4 as a comment.",
        "points.csv: took column 1 as a row index, not an objective.",
    ]


@pytest.mark.parametrize("marker", ["#", "%", "//"])
def test_each_kind_of_comment_divides_plain_sets(read, marker):
    text = "# run = 1\n#time=0.5\n1\t1.5\t3\t\n6\t3.5\t1\t\n# run = 2\n1\t2.5\t2\t\n#\n"
    sets = read(text.replace("#", marker), "a.dat", columns="2,3").sets
    assert [each.points.tolist() for each in sets] == [[[1.5, 3], [3.5, 1]], [[2.5, 2]]]


def test_a_header_that_starts_like_a_comment_still_names_its_columns(read):
    assert read("% yield,cost\n1,2\n", columns="cost,% yield").points.tolist() == [[2, 1]]


@pytest.mark.parametrize("text", ["0 1\n0.25 0.5\n", "0\t1\n0.25\t0.5\n"])
def test_a_plain_file_starts_with_a_point_even_if_it_could_be_names(read, capsys, text):
    assert read(text, "a.pf").points.tolist() == [[0, 1], [0.25, 0.5]]
    assert "took line 1 (0, 1) as a point" in capsys.readouterr().err


def test_blank_lines_that_divide_nothing_are_pointed_out(read, capsys):
    assert len(read("a\tb\n1\t3\n\n3\t1\n", "a.txt").sets) == 1
    assert "read it as one set" in capsys.readouterr().err


def test_whole_coordinates_called_x_and_y_are_objectives(read):
    assert read("X,Y\n1,3\n3,1\n").names == ("X", "Y")
