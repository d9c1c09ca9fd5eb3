"""Numbers as people write them: 1,234.5 and 1.234,5, with a currency, a percent sign or a unit."""

import re
from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple

# What stands for a missing value among numbers. Among words, it could be a category.
_GAPS = {"", "?", "？", ".", "/", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "none"}
CODE = re.compile(r"(?m)^(0\d+|\d{16,})$")  # as a number, it would lose a zero or a digit
_KINDS = set("类類级級型号號班组組等档檔区區")  # no unit: 2类 is "class 2"
_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans("−–￥", "--¥")
_CURRENCY = r"[A-Z]{0,2}[$¢-¥₠-₿]|(?:USD|EUR|GBP|CNY|RMB|JPY|CHF|INR|kr\.?|Rs\.?)(?=\s)"
_UNIT = (  # kg, °C, m2, sq ft, /h, mg/100g
    r"(?:/?[^\W\d_]|[%‰°℃℉$¢-¥₠-₿㎀-㏟])[^\d\s,;()]{0,11}"
    r"(?:(?<=[mt])[23]|(?<=/)\d+[a-zA-Z]+| [a-z]{1,6})?"
)
_WRITTEN = re.compile(
    rf"(?P<bracket>\()?(?P<sign>[-+]?)(?:(?P<currency>{_CURRENCY})\s*(?P<late_sign>-?))?"
    r"(?P<digits>\d{1,3}(?:[\s'’]\d{3})+(?:[.,]\d+)?|\.?\d[\d.,]*)(?P<power>[eE][-+]?\d+)?"
    rf"\s?(?P<unit>{_UNIT})?(?(bracket)\))"
)
_ACCOUNT = re.compile(rf"({_CURRENCY})\s*(?:\((.+)\)|-)")  # Excel writes −5 as $ (5), and 0 as $ -
_DIGITS = r"(?:\d*|[1-9]\d{{0,2}}(?:[{0}]\d{{2,3}})*[{0}]\d{{3}})(?:[{1}]\d+)?"
_VALID = {
    ".": re.compile(_DIGITS.format(",", ".") + r"|\d+\."),
    ",": re.compile(_DIGITS.format(".", ",")),
}


class Numeral(NamedTuple):
    """A written number, taken apart. ``marks`` holds each decimal mark under which it is valid."""

    sign: str
    digits: str
    power: str
    unit: str
    marks: str

    def value(self, decimal: str) -> float:
        plain = self.digits.replace("," if decimal == "." else ".", "").replace(",", ".")
        power = self.power or ("e-2" if self.unit == "%" else "")
        return float(self.sign + plain + power)


@lru_cache(maxsize=4096)  # the layout of a wide table asks about the same cells many times
def parse(cell: str) -> Numeral | None:
    """The number in a cell, or None if it holds something else."""
    cell = cell if cell.isascii() else cell.translate(_NARROW)
    if account := _ACCOUNT.fullmatch(cell):
        cell = f"({account[1]} {account[2]})" if account[2] else f"{account[1]} 0"
    found = _WRITTEN.fullmatch(cell)
    if not found:
        return None
    bracket, sign, currency, late_sign, digits, power, unit = found.groups("")
    digits = "".join(digits.replace("'", " ").replace("’", " ").split())
    marks = "".join([mark for mark, valid in _VALID.items() if valid.fullmatch(digits)])
    sign = "-" if bracket else sign or late_sign  # accountants write −5 as (5)
    unit = unit.removesuffix("s") if len(unit) > 3 else unit  # 1 year, 2 years
    return Numeral(sign, digits, power, currency + unit, marks) if marks else None


def is_gap(cell: str) -> bool:
    """Among numbers, would this cell mean that one is missing?"""
    return cell.lower().strip("-–—−－") in _GAPS


def name_classes(units: Collection[str]) -> bool:
    """Do these endings turn numbers into names, as in 2类, or in 1st and 2nd?"""
    ordinals = len(units) > 1 and set(units) <= {"st", "nd", "rd", "th"}  # st alone is stones
    return ordinals or (bool(units) and set(units) <= _KINDS)


def are_codes(cells: str) -> bool:
    """Are these cells, one on each line, codes such as 007, and none a fraction or negative?"""
    return not re.search(r"\d[.,]\d|(?m:^-\d)", cells) and bool(CODE.search(cells))
