"""read_table reads each kind of file that students save, and says what is wrong with the rest."""

import zipfile

import numpy as np
import pandas as pd
import pytest

import bpkit as bp
from bpkit.tables import limits

pytestmark = pytest.mark.filterwarnings("error")

MELONS = bp.datasets.watermelon_table(language="zh")
CSV = MELONS.to_csv(lineterminator="\n")
LINES = CSV.splitlines()
SMALL = "a,b,y\n0.5,3,no\n1.5,9,yes\n2.25,4,no\n0.75,7,yes\n"


def assert_melons(X, y, names=True):
    table = pd.concat([X, y], axis=1)
    assert table.to_numpy().tolist() == MELONS.to_numpy().tolist()
    assert list(X.index) == list(y.index) == list(range(1, 18))
    assert [dtype.kind for dtype in X.dtypes] == list("OOOOOOff")
    if names:
        assert list(table) == list(MELONS)


def each(pattern):
    return "".join(pattern.format(line) for line in LINES)


CELLS = [list(MELONS.reset_index()), *MELONS.reset_index().to_numpy().tolist()]
KINDS = {
    "plain": CSV,
    **{name: CSV.encode(name) for name in ["gbk", "utf-8-sig", "utf-16", "utf-16-le"]},
    "crlf": each("{}\r\n"),
    "cr": each("{}\r"),
    "no last line end": CSV.strip(),
    "tabs": CSV.replace(",", "\t"),
    "some doubled tabs": CSV.replace(",", "\t").replace("\t0.697", "\t\t0.697"),
    "bars": CSV.replace(",", "|"),
    "spaces": CSV.replace(",", " "),
    "full-width spaces": CSV.replace(",", "\u3000"),
    "aligned": MELONS.reset_index().to_string(index=False),
    "spaces and tabs": CSV.replace(",", "\t", 40).replace(",", "  "),
    "full-width commas": CSV.replace(",", "，"),
    "some full-width commas": CSV.replace(",硬滑", "，硬滑"),
    "decimal commas": CSV.replace(",", ";").replace(".", ","),
    "decimal commas and spaces": CSV.replace(",", " ").replace(".", ","),
    "quoted decimal commas": MELONS.to_csv(decimal=","),
    "semicolons and points": CSV.replace(",", ";"),
    "all quoted": MELONS.to_csv(quoting=1),
    "spaces round cells": CSV.replace(",", " , "),
    "title": "西瓜数据集 3.0\n\n" + CSV,
    "title with a comma": "Watermelons, from Zhou\n" + CSV,
    "padded title": "西瓜,,,,,,,,,\nSaved by:,me,,,,,,,,\n,,,,,,,,,\n" + CSV,
    "title and spaces": "Watermelon data set 3.0\n" + CSV.replace(",", " "),
    "blank rows": "\n" + each("{}\n\n,,,,,,,,,\n  \n"),
    "empty columns": each(",{},,\n"),
    "commas after the rows only": LINES[0] + "\n" + ",\n".join(LINES[1:]),
    "commas after the header only": CSV.replace("好瓜", "好瓜,,"),
    "workbook": {"data": CELLS},
    "workbook with a title and a margin": {"data": [["西瓜"], [], *([None, *r] for r in CELLS)]},
}


@pytest.mark.parametrize("content", KINDS.values(), ids=KINDS)
def test_every_way_of_saving_gives_the_same_table(read, content):
    assert_melons(*read(content))


@pytest.mark.parametrize("sep", [",", "\t", " ", ";"])
def test_a_first_row_of_data_is_kept(read, sep):
    assert_melons(*read("\n".join(LINES[1:]).replace(",", sep)), names=False)


@pytest.mark.parametrize("first", [",,a", "7,,a", "?,?,a"])
def test_a_sparse_first_row_is_no_title(read, first):
    assert len(read(first + "\n1,2,b\n3,4,a\n5,1,b\n")[0]) == 4


def test_a_title_over_a_table_without_names_is_reported(read):
    with pytest.warns(UserWarning, match="above line 2 for a title"):
        assert_melons(*read("\n".join(["西瓜", *LINES[1:]])), names=False)


@pytest.mark.parametrize("name", ["x\n", ""])
def test_one_column_of_numbers_with_commas_is_not_cut_in_two(read, name):
    small = read(name + "1,5\n-2,25\n7\n?\n0,75\n", target=None, decimal=",")
    np.testing.assert_array_equal(small, [[1.5], [-2.25], [7], [np.nan], [0.75]])
    large = read(name + "1,500\n9,250\n3,000,100\n", target=None, thousands=",")
    np.testing.assert_array_equal(large, [[1500], [9250], [3_000_100]])


def test_one_name_over_pairs_could_be_one_column_or_two(read):
    text = "x\n8,5\n2,25\n7,3\n"
    for header in None, True:
        with pytest.raises(ValueError, match="Line 2: '8,5' could be one number or two"):
            read(text, target=None, header=header)
    with pytest.warns(UserWarning, match="for a title"):
        assert read(text, target=None, header=False).shape == (3, 2)
        assert read(text)[1].tolist() == [5, 25, 3]
    assert read(text.replace("x", "x,z"), target=None, decimal=",").shape == (3, 2)
    assert read(text.removeprefix("x\n"), target=None).shape == (3, 2)


@pytest.mark.parametrize("copies", [1, 20])
def test_gbk_is_recognised_from_two_labels(read, copies):
    text = MELONS.iloc[:, -3:].to_csv(header=False, index=False) * copies
    assert set(read(text.encode("gbk"))[1]) == {"是", "否"}


def test_gbk_includes_its_rarer_characters(read):
    assert set(read(SMALL.replace("yes", "王喆").encode("gbk"))[1]) == {"no", "王喆"}


@pytest.mark.parametrize("names", ["Größe;Süße;Art", "densité;sucre;qualité", "tamaño;peso;año"])
def test_a_file_from_european_excel_keeps_its_accents(read, names):
    content = SMALL.replace(",", ";").replace(".", ",").replace("a;b;y", names)
    X, y = read(content.encode("cp1252"))
    assert [*X, y.name] == names.split(";")
    assert X.iloc[:, 0].tolist() == [0.5, 1.5, 2.25, 0.75]


@pytest.mark.parametrize("header", [True, False])
def test_a_table_of_words_is_read_with_or_without_names(read, header):
    X, _ = read(MELONS.drop(columns=["密度", "含糖率"]).to_csv(header=header, index=False))
    assert X.shape == (17, 6)


@pytest.mark.parametrize(
    "content", ["a,b\nc,d\ne,f\n", "0,1,2\n5,3,1\n4,4,0\n", "id,1990,2000\n1,5,3\n2,7,1\n"]
)
def test_an_unclear_first_row_is_settled_by_header(read, content):
    with pytest.raises(ValueError, match="Line 1 could be names or data.*header=True"):
        read(content)
    assert len(read(content, header=True)[0]) == 2


def test_header_may_be_false_or_a_line(read):
    assert len(read("a,b\nc,d\ne,f\n", header=False)[0]) == 3
    assert list(read("my,own,data\n" + SMALL, header=2)[0]) == ["a", "b"]


@pytest.mark.parametrize("name", ["编号", "id", "ID", "No.", "sample_id", "PassengerId", ""])
@pytest.mark.parametrize("rows", [range(17), [4, 16, 0, 9, 2, 11, 7, 13, 1, 15, 6, 10, 3]])
def test_row_numbers_become_the_index_in_any_order(read, name, rows):
    X, _ = read(MELONS.iloc[list(rows)].to_csv(index_label=name))
    assert list(X) == list(MELONS)[:-1]
    assert list(X.index) == [row + 1 for row in rows]


def test_row_numbers_from_pandas_are_no_features(read):
    assert_melons(*read(MELONS.reset_index().to_csv()))


@pytest.mark.parametrize("name", ["age", "year"])
def test_another_column_that_counts_up_stays_with_a_warning(read, name):
    with pytest.warns(UserWarning, match=f"drop='{name}'"):
        assert name in read(CSV.replace("编号", name))[0]
    assert name not in read(CSV.replace("编号", name), drop=name)[0]


def test_a_measurement_with_an_id_like_name_stays(read):
    assert list(read(SMALL.replace("a,b", "NO,number"))[0]) == ["NO", "number"]


def test_columns_are_given_by_name_or_by_position_in_the_file(read):
    X, y = read(CSV.replace("密度", " 密 度 "), target="密 度", drop=[1, "根蒂", -1])
    assert (y.name, list(X)) == ("密 度", ["敲声", "纹理", "脐部", "触感", "含糖率"])
    assert read(CSV, target=1)[1].name == "色泽"


def test_quoted_cells_hold_separators_and_quotes(read):
    X, _ = read('a,b,y\n"x, z",3,0\n"5"" disc",9,1\nplain,4,0\n')
    assert X["a"].tolist() == ["x, z", '5" disc', "plain"]


def test_an_empty_cell_between_tabs_is_missing(read):
    X, _ = read(SMALL.replace("1.5,9", "1.5,").replace(",", "\t"))
    np.testing.assert_array_equal(X["b"], [3, np.nan, 4, 7])


def test_rows_without_a_label_are_counted_and_labels_stay_whole(read):
    with pytest.warns(UserWarning, match="2 row.*line 3"):
        X, y = read("a,y\n0.5,1\n0.7,\n0.1,0\n0.9,?\n")
    assert (X["a"].tolist(), y.tolist(), y.dtype.kind) == ([0.5, 0.1], [1, 0], "i")


@pytest.mark.parametrize(
    "foot", ["Total,,,,,,,9.1,3.6,8", "数据来源：周志华", "Source: Zhou, 2016"]
)
def test_a_total_or_note_at_the_foot_is_refused(read, foot):
    with pytest.raises(ValueError, match="Line 20"):
        read(f"{CSV}\n{foot}\n")


def test_the_sheet_must_be_named_if_several_hold_tables(read):
    book = {"notes": [["About"]], "all": CELLS, "some": CELLS[:5]}
    with pytest.raises(ValueError, match=r"\['all', 'some'\].*sheet="):
        read(book)
    assert_melons(*read(book, sheet="all"))
    assert len(read(book, sheet="some")[0]) == 4


BROKEN = [
    (SMALL.replace("1.5,9", "1.5"), {}, "Line 3 has 2 cells"),
    (SMALL.replace("1.5,9", "1,5,9"), {}, "Line 3 has 4 cells"),
    (SMALL.replace("0.5,3", "0,5,3"), {}, "Line 2 has 4 cells"),
    (SMALL.replace("1.5,9", '"1.5,9"'), {}, "Line 3 has 2 cells"),
    (SMALL.replace("1.5,9", '1.5,"9'), {}, "Line 3 opens a quote"),
    (SMALL.replace("9,yes", '9,"yes').replace("4,no", '4,no"'), {}, "Line 3 opens a quote"),
    (SMALL.replace("a,b,y", "a,y"), {}, "Line 1 has 2 cells"),
    ("my,own,data\n" + SMALL, {}, "Line 2 holds no numbers.*header=2"),
    (SMALL + "b,a,y\n3,0.5,no\n", {}, "Line 6 has the names again, in another order"),
    (SMALL.replace("a,b", "a,a"), {}, "'a' twice"),
    (SMALL, {"target": "z"}, r"No column 'z'.*\['a', 'b', 'y'\]"),
    (SMALL, {"drop": [3]}, "No column 3"),
    (SMALL, {"drop": "y"}, "neither dropped.*target="),
    (SMALL, {"drop": ["a", "b"]}, "one more column"),
    (SMALL, {"header": 0}, "counted from 1"),
    (SMALL + '0.5,3,"no\n', {}, "Line 6 opens a quote"),
    (SMALL, {"decimal": ",", "thousands": ","}, "different marks"),
    ("% toy\n@RELATION toy\n@attribute a real\n@data\n1,2\n", {}, "ARFF.*loadarff"),
    (b"MATLAB 5.0 MAT-file" + bytes(200), {}, "MATLAB.*loadmat"),
    (bytes(range(256)), {}, "neither a workbook nor plain text"),
    (SMALL + "1.5,9,yes\n" * 200 + "1,5,9,0,yes\n", {}, "Line 206 has 5 cells"),
    (SMALL + "1.5,9,yes\n" * 200 + "1.5,yes\n", {}, "Line 206 has 2 cells"),
    ("a,b,y\nred,3,0\nblue,9,1\nTotal,12,1\n", {}, "Line 4 looks like a total"),
    ("# " + CSV.replace(",", " "), {}, "Line 1 has 11 cells"),
    (CSV.removeprefix("编号,"), {}, "Line 1 has 9 cells"),
    (CSV, {"target": 0}, "nor row numbers"),
    ({"s": [[], ["a", "y"], [1.5, 0], ["x", 1], [2, 0]]}, {}, "Line 4: column 'a'"),
    ({"s": [["a", "y"], [1.5, 0], [3, 1, None, "note"]]}, {}, "Line 3 has 4 cells"),
    ({"s": CELLS}, {"sheet": "t"}, r"are \['s'\]"),
    ("", {}, "no table"),
    ({"s": [["a", "y"]]}, {}, "no table"),
    (CSV.removeprefix("编号,"), {"header": True}, "Line 2 has 10 cells"),
    ("0.5,1\n0.7,0\nO.2,1\n", {}, "Line 3: column 0 holds"),
    ("a,b,y\n", {}, "no table"),
    ("a\n1\n2\n", {}, "one more column"),
    (b"PK\x05\x06" + bytes(18), {}, "no sound workbook"),
    (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600), {}, "Save it as .xlsx"),
]


@pytest.mark.parametrize(("content", "arguments", "message"), BROKEN, ids=[b[2] for b in BROKEN])
def test_a_broken_file_or_argument_is_explained(read, content, arguments, message):
    with pytest.raises(ValueError, match=message):
        read(content, **arguments)


def test_the_limits_hold_for_files_archives_and_cells(read, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "BYTES", 100_000)
    monkeypatch.setattr(limits, "CELLS", 1000)
    with pytest.raises(ValueError, match="100,000 bytes"):
        read(SMALL * 10_000)
    with zipfile.ZipFile(tmp_path / "big.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("sheet.xml", bytes(200_000))
    with pytest.raises(ValueError, match="bytes unpacked"):
        bp.read_table(tmp_path / "big.xlsx")
    for content in SMALL + "1.5,9,yes\n" * 400, {"s": [*CELLS, {"XFD": 1}]}:
        with pytest.raises(ValueError, match="1,000 cells"):
            read(content)


def test_a_long_table_matches_pandas(read, tmp_path):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(
        {"a": rng.normal(size=20_000), "b": "x", "y": rng.integers(3, size=20_000)}
    )
    table.loc[19_000, ["a", "b"]] = np.nan, "很晚"
    X, y = read(table.to_csv(index=False))
    pd.testing.assert_frame_equal(pd.concat([X, y], axis=1), pd.read_csv(tmp_path / "table.csv"))


@pytest.mark.parametrize("labels", ["涨跌", "雌雄", "胜负", "晴雨", "éü", "αβ"])
def test_valid_utf8_is_never_taken_for_another_encoding(read, labels):
    assert set(read(SMALL.replace("yes", labels[0]).replace("no", labels[1]))[1]) == set(labels)


def test_gb18030_is_read_and_any_other_encoding_can_be_named(read):
    content = SMALL.replace("a,b,y", "面积m²,价格€,好坏").replace("yes", "好").replace("no", "坏")
    assert list(read(content.encode("gb18030"))[0]) == ["面积m²", "价格€"]
    assert set(read(SMALL.replace("yes", "優良").encode("big5"), encoding="big5")[1]) == {
        "no",
        "優良",
    }


@pytest.mark.parametrize("sep", ",;\t")
@pytest.mark.parametrize("cell", ["75 kg", "Room 1", "New York", "2020-01-01 10:00"])
@pytest.mark.parametrize("title", ["", "My table\n"])
def test_spaces_inside_cells_separate_nothing(read, sep, cell, title):
    X, y = read(title + f"first name{sep}x{sep}y\n" + f"{cell}{sep}5{sep}1\n{cell}{sep}9{sep}0\n")
    assert (list(X), X["x"].tolist(), y.tolist()) == (["first name", "x"], [5, 9], [1, 0])


def test_a_cell_keeps_its_line_break_and_its_chinese_comma(read):
    content = 'note,"sugar\nlevel",y\n"two\nlines",3,a\n甜，脆,9,b\nplain,4,a\n'
    assert read(content)[0].to_dict("list") == {
        "note": ["two\nlines", "甜，脆", "plain"],
        "sugar level": [3, 9, 4],
    }
    with pytest.raises(ValueError, match="Line 7: column 'sugar level'"):
        read(content + "x,4x4,b\n")


def test_a_table_of_6000_columns(read):
    table = pd.DataFrame(np.random.default_rng(0).random((4, 6000))).add_prefix("gene ")
    np.testing.assert_array_equal(read(table.to_csv(index=False), target=None), table)


ROWS = "p,1.5,2,a\nq,2.5,3,b\np,3.5,1,a\nq,0.5,1,b\n"


@pytest.mark.parametrize(
    ("head", "names"),
    [
        ("batch,size,,grade\n,len,wid,\n", ["batch", "len", "wid", "grade"]),
        (",size,,result\nbatch,len,wid,grade\n", ["batch", "len", "wid", "grade"]),
        ("batch,len,wid,grade\n,cm,cm,\n", ["batch", "len", "wid", "grade"]),
        ("batch,len,wid,grade\n(-),(cm),(cm),(-)\n", ["batch", "len", "wid", "grade"]),
        ("batch,leaf,stem,grade\n,-,-,\n", ["batch", "leaf", "stem", "grade"]),
        ("leaf,,stem,\nkind,len,len,grade\n", ["leaf kind", "leaf len", "stem len", "stem grade"]),
    ],
)
def test_two_rows_of_names_become_one(read, head, names):
    X, y = read(head + ROWS)
    assert ([*X, y.name], X.iloc[:, 1].tolist()) == (names, [1.5, 2.5, 3.5, 0.5])


def test_a_header_may_be_given_as_two_lines(read):
    assert list(read("a,b,y\ncm,cm,s\n1.5,2,7\n2.5,9,3\n", header=[1, 2])[0]) == ["a", "b"]


@pytest.mark.parametrize(
    "names", ["400,410,420,430", "1,2,3,4", "850,2,1200,77", "2019,2020,2021,y", "0.1,0.2,0.3,0.4"]
)
def test_names_that_are_numbers_never_become_a_row(read, names):
    content = names + "\n.15,.25,.35,1\n.25,.21,.15,0\n.12,.22,.33,1\n.24,.20,.11,0\n"
    with pytest.raises(ValueError, match="Line 1 could be names or data.*header=True"):
        read(content)
    X, y = read(content, header=True, target=names.split(",")[-1])
    assert (list(X), y.tolist()) == (names.split(",")[:3], [1, 0, 1, 0])


def test_names_that_come_again_are_no_row(read):
    with pytest.warns(UserWarning, match="repeat the names, from line 6"):
        assert read(SMALL + SMALL.replace("a,b,y", "\ufeffA,B,Y"))[1].tolist() == ["no", "yes"] * 4
    words = "sky,go\n" + "sun,yes\nrain,no\n" * 2
    with pytest.raises(ValueError, match="line 6 repeats it.*header=True"):
        read(words * 2)
    with pytest.warns(UserWarning, match="line 6"):
        assert read(words * 2, header=True)[1].tolist() == ["yes", "no"] * 4
    assert len(read("0,1,2\n0,1,2\n5,3,1\n", header=True)[0]) == 2


@pytest.mark.parametrize("name", ["ID", "id", "NO", "No.", "index", "number", "pipe_id"])
@pytest.mark.parametrize(
    "values", [[6.8, 7.0, 8.2, 5.4] * 6, [120, 45, 300, 17, 99, 45] * 4, list(range(50, 98, 4)) * 2]
)
def test_a_measurement_is_an_input_whatever_its_name(read, name, values):
    table = pd.DataFrame({name: values, "x": 0.5, "y": ["a", "b"] * 12})
    assert read(table.to_csv(index=False))[0][name].tolist() == values


@pytest.mark.parametrize(
    "ids", [[842302, 8510426, 84300903], ["S-9", "S-2", "S-5"], ["01", "02", "03"]]
)
def test_identifiers_become_the_index_as_written(read, ids):
    table = pd.DataFrame({"id": ids, "x": [0.5, 0.1, 0.9], "y": list("aba")})
    assert read(table.to_csv(index=False))[0].index.tolist() == ids


@pytest.mark.parametrize(
    "numbers",
    [[*range(1, 20), *range(21, 30)], [*range(1, 15), *range(101, 115)], [*range(28, 0, -1)]],
)
def test_a_row_number_with_a_gap_is_noticed(read, numbers):
    table = pd.DataFrame({"n": numbers, "x": 0.5, "y": ["a", "b"] * 14})
    with pytest.warns(UserWarning, match="drop='n'"):
        read(table.to_csv(index=False))
    assert list(read(table.to_csv(index=False, header=False))[0]) == [1]


@pytest.mark.parametrize("head", ["", "x,y\n"])
def test_the_x_of_a_curve_is_no_row_number(read, head):
    X, _ = read(head + "".join(f"{x},{x * x}\n" for x in range(12)))
    assert X.iloc[:, 0].tolist() == list(range(12))


def test_a_file_to_predict_on_and_several_targets(read):
    assert read(SMALL, target=None).shape == (4, 3)
    assert read("x\n0.5\n1.5\n", target=None)["x"].tolist() == [0.5, 1.5]
    assert read("a,b\n0.5,red\n", target=None).to_numpy().tolist() == [[0.5, "red"]]
    X, Y = read(SMALL, target=["b", 0])
    assert (list(X), Y.iloc[0].to_dict()) == (["y"], {"b": 3, "a": 0.5})
    assert read(SMALL, target=["y"])[1].shape == (4, 1)


def test_a_column_with_no_values_is_named(read):
    book = {"s": [["a", "square", "y"], [1.5, "=A2*A2", "x"], [2.5, "=A3*A3", "z"]]}
    with pytest.warns(UserWarning, match="'square' has no values, and is left out"):
        assert list(read(book)[0]) == ["a"]
    with pytest.warns(UserWarning, match="'square' has no values"):
        assert list(read(book, target=None)) == ["a", "square", "y"]


@pytest.mark.parametrize(
    "content",
    [
        "| a | y |\n|---|:---:|\n| 1.5 | u |\n| 3.5 | v |\n",
        "+-----+---+\n| a | y |\n+=====+===+\n| 1.5 | u |\n| 3.5 | v |\n+-----+---+\n",
        "a    y\n---  ---\n1.5  u\n3.5  v\n--------\n",
    ],
)
def test_a_line_drawn_across_a_table_is_no_row(read, content):
    X, y = read(content)
    assert (X.to_dict("list"), y.tolist()) == ({"a": [1.5, 3.5]}, ["u", "v"])
