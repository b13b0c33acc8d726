"""Numbers as they are written in sentences and labels, and labels as plain text."""

import math
import re
from collections.abc import Sequence
from html import unescape

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
COORDINATES = ("x₁", "x₂", "x₃")


def number(value: float, digits: int = 3) -> str:
    """Rounded to significant digits, with a power of ten if it is very large or very small."""
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    if value == 0 or 1e-3 <= abs(value) < 1e7:
        return f"{float(f'{value:.{digits}g}'):,.15g}".replace("-", "−")
    mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
    power = "10" + str(int(exponent)).translate(_SUPERSCRIPTS)
    return power if float(mantissa) == 1 else f"{number(float(mantissa), digits)}×{power}"


def position(value: float, spread: float) -> str:
    """A place among data of this spread, to a hundredth of it or finer, wherever the data lie."""
    last = math.floor(math.log10(spread)) - 2
    rounded = round(value, -last) + 0.0
    digits = math.floor(math.log10(abs(rounded))) - last + 1 if rounded else 1
    return number(rounded, min(digits, 15))


def vector(values: Sequence[float]) -> str:
    """One number alone, or several in brackets."""
    inner = ", ".join(number(value) for value in values)
    return inner if len(values) == 1 else f"({inner})"


def cells(levels: Sequence[int]) -> str:
    """A dyadic partition in words, such as "8 × 2 cells"."""
    return " × ".join(f"{2**level:,}" for level in levels) + (" cells" if any(levels) else " cell")


def percent(share: float) -> str:
    return f"{number(100 * share)}%"


def plain_label(label: str) -> str:
    """One of Plotly's labels without its markup: n<sup>−e</sup> becomes n^(−e)."""

    def script(found: re.Match[str]) -> str:
        mark = "^" if found[1] == "sup" else "_"
        return mark + (found[2] if len(found[2]) == 1 else f"({found[2]})")

    text = re.sub(r"<(sup|sub)>(.*?)</\1>", script, label.replace("-<br>", ""))
    text = re.sub("</?[a-z][^>]*>", "", text.replace("<br>", " "))
    return " ".join(unescape(text).split())


def unbroken(text: str) -> str:
    """With spaces around = and × at which no line can break."""
    return re.sub(" ([=×]) ", "\N{NO-BREAK SPACE}\\1\N{NO-BREAK SPACE}", text)
