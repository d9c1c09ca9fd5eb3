"""Each column gets the right type, and an error's advice leads to the right data."""

import ast
import re

import numpy as np
import pandas as pd
import pytest

pytestmark = pytest.mark.filterwarnings("error")

GAP = np.nan


def table(cells, sep=",", **others):
    """A file whose column a has these cells, which are parted by |."""
    cells = cells.split("|")
    y = [("p", "q")[k % 2] for k in range(len(cells))]
    return pd.DataFrame({"a": cells, **others, "y": y}).to_csv(index=False, sep=sep)


def column(read, content, **arguments):
    return read(content, header=True, **arguments)[0]["a"].tolist()


def advice(read, content):
    """Each argument that the error offers, ready to pass."""
    with pytest.raises(ValueError) as error:
        read(content)
    offers = re.findall(r"pass (\w+)=(\{.*?\}|'.*?'|\[.*?\]|\d+)", str(error.value))
    return {name: ast.literal_eval(value) for name, value in offers}


@pytest.mark.parametrize("sep", ",;\t")
@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        ("1,234.5|950|12,000", [1234.5, 950, 12000]),
        ("1.234,5|950|12.000", [1234.5, 950, 12000]),
        ("1,234,567|1,200", [1234567, 1200]),
        ("1.234.567|1.200", [1234567, 1200]),
        ("1,23,456|7", [123456, 7]),
        ("1 234,5|2\u00a0000|3\u202f000", [1234.5, 2000, 3000]),
        ("1'234.5|7", [1234.5, 7]),
        ("0,697|1,250", [0.697, 1.25]),
        ("0.697|1.250", [0.697, 1.25]),
        ("15%|-0.5 %|0|100％", [0.15, -0.005, 0, 1]),
        ("$5|-$1,200.50|$-3|($7)", [5, -1200.5, -3, -7]),
        ("$  1,200.00|$  (35.00)|$(7.50)|$   -", [1200, -35, -7.5, 0]),
        ("12,50 €|1.200,00 €", [12.5, 1200]),
        ("¥30|￥45", [30, 45]),
        ("USD 30|USD 4.5", [30, 4.5]),
        ("65 kg|70.5kg|NA", [65, 70.5, GAP]),
        ("21.5°C|−3°C", [21.5, -3]),
        ("89平方米|120平方米", [89, 120]),
        ("80 m²|95 m²", [80, 95]),
        ("80 m2|95 m2", [80, 95]),
        ("800 sq ft|950 sq ft", [800, 950]),
        ("5 mg/100g|30 mg/100g", [5, 30]),
        ("$15/h|$22.5/h", [15, 22.5]),
        ("1 year|12 years", [1, 12]),
        ("０．６９７|１２|-５", [0.697, 12, -5]),
        ("1e-3|2.5E2|.5|5.|+4", [0.001, 250, 0.5, 5, 4]),
        ("—|--|3.1|–|4.2|N/A|?|null|.", [GAP, GAP, 3.1, GAP, 4.2, GAP, GAP, GAP, GAP]),
        ("007.5|012.5", [7.5, 12.5]),
    ],
)
def test_numbers_as_people_write_them(read, cells, numbers, sep):
    np.testing.assert_array_equal(column(read, table(cells, sep)), numbers)


@pytest.mark.parametrize(
    "cells",
    [
        "007|012|120",
        "01|02|X",
        "900000000000001234|900000000000001235",
        "TRUE|FALSE|true",
        "None|some|NA",
        "1st|2nd|3rd",
        "1A|2B|1A|2B",
        "10-19|20-29",
        "31.01.2024|01.02.2024",
        "1974Q1|1974Q2|1974Q3",
        "10:30|11:45",
    ],
)
def test_codes_and_words_keep_their_spelling(read, cells):
    assert column(read, table(cells)) == cells.split("|")


@pytest.mark.parametrize("cells", ["007|7|07", "3.1|3.10|3.100", "2|4|5more", "1,200|1.200"])
def test_text_keeps_any_spelling(read, cells):
    X, y = read(table(cells, b=cells.split("|")), target="b", text=["a", "b"], header=True)
    assert X["a"].tolist() == y.tolist() == cells.split("|")
    assert X["a"].dtype == "category"


@pytest.mark.parametrize(("sep", "mark"), [(",", ","), (";", ","), (";", "."), ("\t", ".")])
def test_what_could_be_thousands_is_never_guessed(read, sep, mark):
    content = table("1,200|2,500|950".replace(",", mark), sep)
    offers = advice(read, content)
    assert offers == {"thousands": mark, "decimal": mark}
    assert column(read, content, thousands=mark) == [1200, 2500, 950]
    assert column(read, content, decimal=mark) == [1.2, 2.5, 950]
    with pytest.raises(ValueError, match="means 1200, pass thousands=.*means 1.2, pass decimal="):
        read(content)


def test_the_rest_of_the_file_can_settle_the_mark(read):
    assert column(read, table("1.250|2.300")) == [1.25, 2.3]
    assert column(read, table("1.250|2.300", ";", b=["0,5", "7"])) == [1250, 2300]
    assert column(read, table("1.250|2.300", ";", b=["0.5", "7"])) == [1.25, 2.3]
    assert column(read, table("1,250|2,300", b=["0.5", "7"])) == [1250, 2300]


@pytest.mark.parametrize(
    ("cells", "offer", "right"),
    [
        ("2|4|5more|2", "text", ["2", "4", "5more", "2"]),
        ("1|2|3 or more|1|2|1", "text", ["1", "2", "3 or more", "1", "2", "1"]),
        ("007|7|07", "text", ["007", "7", "07"]),
        ("3.1|3.10|3.2|3.10|3.1", "text", ["3.1", "3.10", "3.2", "3.10", "3.1"]),
        ("250.1|V45.0|401.9", "text", ["250.1", "V45.0", "401.9"]),
        ("1.5|n.d.|n.d.|n.d.|2.5", "missing", [1.5, GAP, GAP, GAP, 2.5]),
        ("1.5|未测|2.5|#DIV/0!|3.5", "missing", [1.5, GAP, 2.5, GAP, 3.5]),
    ],
)
def test_the_advice_leads_to_the_right_data(read, cells, offer, right):
    offers = advice(read, content := table(cells))
    assert set(offers) - {"drop"} == {offer}
    np.testing.assert_equal(column(read, content, **{offer: offers[offer]}), right)


@pytest.mark.parametrize("cell", ["1.5x", "1..5", "l.5", "O.37", "15%", "1,5", "<0.1", "1e999"])
@pytest.mark.parametrize("rows", [0, 300])
def test_a_mistyped_number_is_refused_and_nothing_that_would_hide_it_is_offered(read, cell, rows):
    content = "Title\n\n" + table("0.5|" * (1 + rows) + f"{cell}|0.25|0.75", b=0.5)
    assert set(advice(read, content)) <= {"drop"}
    with pytest.raises(ValueError, match=rf"Line {5 + rows}: column 'a'"):
        read(content)


@pytest.mark.parametrize("cells", ["65 kg|500 g|70 kg", "$5|€7|$9", "15%|0.2|30%", "1.5k|900|2M"])
def test_mixed_units_are_refused(read, cells):
    assert set(advice(read, table(cells))) == {"drop"}


def test_a_row_of_units_under_the_names(read):
    content = "a,b,y\ncm,cm,s\n1.5,2,7\n2.5,9,3\n"
    X, y = read(content, header=advice(read, content)["header"])
    assert (X.to_dict("list"), y.tolist()) == ({"a": [1.5, 2.5], "b": [2, 9]}, [7, 3])


def test_a_code_for_missing(read):
    content = table("-200|2.5|-200.0|0", b=[0, 5, 9, -200])
    np.testing.assert_equal(column(read, content, missing=-200), [GAP, 2.5, GAP, 0])
    np.testing.assert_equal(column(read, content, missing=["-200", 0]), [GAP, 2.5, GAP, GAP])
    X, _ = read(content, missing={"b": 0})
    np.testing.assert_equal(X.to_dict("list"), {"a": [-200, 2.5, -200, 0], "b": [GAP, 5, 9, -200]})


@pytest.mark.parametrize("gap", ["NA", "N/A", "NaN", "null", "?", ""])
def test_a_missing_label_is_no_class(read, gap):
    with pytest.warns(UserWarning, match="Left out 1 row.*line 3"):
        assert read(f"x,y\n0.5,M\n0.9,{gap}\n0.1,F\n")[1].tolist() == ["M", "F"]


def test_a_label_that_only_looks_missing_is_a_class(read):
    assert read("x,y\n0.5,+\n0.9,-\n0.1,None\n")[1].tolist() == ["+", "-", "None"]
    regions = "x,y\n0.5,EU\n0.9,NA\n0.1,AS\n"
    with pytest.warns(UserWarning, match="Took NA for a class"):
        assert read(regions)[1].tolist() == ["EU", "NA", "AS"]
    assert read(regions, text="y")[1].tolist() == ["EU", "NA", "AS"]


def test_numbers_that_may_be_codes_and_codes_that_may_be_numbers_are_named(read):
    with pytest.warns(UserWarning, match="3.1 and 3.10 in 'a' as the same number.*text='a'"):
        read(table("3.1|3.10|3.2"))
    with pytest.warns(UserWarning, match=r"Kept 'a' as text.*astype\(float\)"):
        X, _ = read(table("|".join(f"{angle:03}" for angle in range(0, 360, 5))))
    assert X["a"].astype(float).tolist() == list(range(0, 360, 5))


@pytest.mark.parametrize("last", ["", "?", "NA", "0.25"])
def test_a_long_column_of_measurements_keeps_every_digit_and_gap(read, last):
    values = np.random.default_rng(0).normal(size=1100).tolist()
    content = table("|".join([*map(repr, values), last]))
    np.testing.assert_equal(column(read, content), [*values, 0.25 if last == "0.25" else GAP])


@pytest.mark.parametrize("cells", ["1类|2类|3类|2类", "1班|12班|3班", "1级|2级|无", "3号|4号|1区"])
def test_numbered_classes_keep_their_spelling(read, cells):
    assert column(read, table(cells)) == cells.split("|")
    labels = read("x,y\n" + "".join(f"0.{k},{y}\n" for k, y in enumerate(cells.split("|"))))[1]
    assert list(labels) == cells.split("|")
