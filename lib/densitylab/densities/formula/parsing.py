"""From the text of a formula to its terms, or to a message that points at the fault."""

import math
import re
from collections.abc import Callable
from difflib import get_close_matches
from functools import lru_cache
from typing import NamedTuple

from densitylab.densities.formula.terms import (
    COMPARISONS,
    CONSTANTS,
    COORDINATES,
    FUNCTIONS,
    Expression,
)
from densitylab.errors import InputError

LONGEST = 500
"""In characters."""
DEEPEST = 16
MOST_CALLS = 40
"""Of functions and powers, which are what takes time."""

_TOKEN = re.compile(
    r"(?P<number>([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?)"
    r"|(?P<name>[xX][1-3₁₂₃](?![0-9.])|(np|math)\.[a-z]+|[A-Za-z]+|π)"
    r"|\*\*|[<>]=|\S"
)
_SAME = {
    **{"**": "^", "×": "*", "·": "*", "−": "-", "–": "-", "≤": "<=", "≥": ">=", "π": "pi"},
    **{"x1": "x", "x2": "y", "x3": "z", "x₁": "x", "x₂": "y", "x₃": "z"},
    **{"ln": "log", "arctan": "atan", "√": "sqrt", "minimum": "min", "maximum": "max"},
}
_RAISED = {"²": 2, "³": 3}
_SIGNS = {*"+-*/^(),|", *COMPARISONS, *_RAISED}
_ADVICE = {
    "=": "Type only what follows “f(x) =”.",
    "\\": "Type it as for a calculator and not as LaTeX, as in exp(-x^2/2).",
    **dict.fromkeys("[]{}", "Use round brackets."),
}
_QUOTED = 24


class _Token(NamedTuple):
    kind: str
    """The sign itself, or "number", or the name in its standard spelling. At the end it is ""."""
    start: int
    end: int


@lru_cache(maxsize=16)
def parse(text: str) -> Expression:
    """The formula that the text spells, or an InputError.

    Examples:
        >>> parse("2x(1 - x)")([0.5]).item()
        0.5
    """
    if len(text) > LONGEST:
        raise InputError(f"A formula may have {LONGEST} characters, and this has {len(text):,}.")
    if not text.strip():
        raise InputError("The formula is empty. Type one such as 1 + x.")
    formula = _Descent(text).whole()
    if (calls := sum(term.name in (*FUNCTIONS, "^") for term in formula.walk())) > MOST_CALLS:
        raise InputError(f"A formula may have {MOST_CALLS} functions and powers, not {calls}.")
    return formula


class _Descent:
    """By recursive descent. Each method reads one level, from the loosest to the tightest."""

    def __init__(self, text: str) -> None:
        self._text = text
        if "=" in re.sub("[<>]=", "", text):  # or the f of "f(x) =" would be the first fault
            raise InputError(f"The formula cannot hold “=”. {_ADVICE['=']}")
        self._tokens = [*map(self._token, _TOKEN.finditer(text)), _Token("", len(text), len(text))]
        self._place = self._depth = 0
        self._in_bars = False

    def _token(self, found: re.Match[str]) -> _Token:
        word = found[0].lower().rpartition(".")[2] if found["name"] else found[0]
        token = _Token("number" if found["number"] else _SAME.get(word, word), *found.span())
        if found["number"] and not math.isfinite(float(word)):
            raise self._fault(token, "is too large a number.")
        if found["number"] or token.kind in (*_SIGNS, *COORDINATES, *CONSTANTS, *FUNCTIONS):
            return token
        if not found["name"]:
            raise self._fault(token, f"has no meaning here. {_ADVICE.get(word, '')}")
        raise self._fault(token, f"is not known. {_instead(word)}")

    def _fault(self, token: _Token, what: str) -> InputError:
        typed = self._text[token.start : token.end][:_QUOTED]
        before = self._text[: token.start].strip()
        before = before if len(before) <= _QUOTED else f"…{before[-_QUOTED:]}"
        where = f"after “{before}”" if before else "at the start"
        return InputError(f"In the formula, “{typed}” {where} {what}".strip())

    @property
    def _next(self) -> _Token:
        return self._tokens[self._place]

    def _take(self, *kinds: str) -> str:
        """The next token's kind if it is one of these, which is then passed. Otherwise ""."""
        if (kind := self._next.kind) not in kinds:
            return ""
        self._place += 1
        return kind

    def _term(
        self, name: str, start: int, *parts: Expression, signs: tuple[str, ...] = ()
    ) -> Expression:
        return Expression(name, self._text[start : self._tokens[self._place - 1].end], parts, signs)

    def whole(self) -> Expression:
        formula = self._comparison()
        if self._next.kind:
            raise self._misplaced()
        return formula

    def _misplaced(self) -> InputError:
        if self._next.kind == ",":
            return self._fault(self._next, "is out of place. Write decimals with a point: 0.5.")
        if self._next.kind == ")":
            return self._fault(self._next, "closes no bracket.")
        return self._fault(self._next, "is out of place.")

    def _comparison(self) -> Expression:
        start, parts, signs = self._next.start, [self._sum()], []
        while sign := self._take(*COMPARISONS):
            signs.append(sign)
            parts.append(self._sum())
        return self._term("compare", start, *parts, signs=tuple(signs)) if signs else parts[0]

    def _sum(self) -> Expression:
        start, term = self._next.start, self._product()
        while sign := self._take("+", "-"):
            term = self._term(sign, start, term, self._product())
        return term

    def _product(self) -> Expression:
        start, term = self._next.start, self._signed()
        last, sign = term, ""
        while True:
            if written := self._take("*", "/"):
                sign = written
            elif self._starts_a_factor():
                self._allow_no_sign(last, sign)
                sign = "*"
            else:
                return term
            last = self._signed()
            term = self._term(sign, start, term, last)

    def _starts_a_factor(self) -> bool:
        kind = self._next.kind
        return kind == "(" or (kind == "|" and not self._in_bars) or kind not in (*_SIGNS, "")

    def _allow_no_sign(self, last: Expression, sign: str) -> None:
        """2x is a product. Whatever could be meant otherwise is refused."""
        token = self._next
        if self._tokens[self._place - 1].end < token.start:
            advice = "Write * for a product. In a link, a plus must be written %2B."
            raise self._fault(token, f"has no sign before it. {advice}")
        if token.kind == "number":
            raise self._fault(token, "has no sign before it. Write * for a product, ^ for a power.")
        while last.name == "minus":
            (last,) = last.parts
        if sign == "/" or (last.name == "^" and last.parts[0].name == "e"):
            example = "1/(2*x) or 1/2*x" if sign == "/" else "e^(2*x) or e^2*x"
            raise self._fault(token, f"can be read in two ways. Write it like {example}.")

    def _signed(self) -> Expression:
        start = self._next.start
        if sign := self._take("-", "+"):
            term = self._nested(self._signed)
            return self._term("minus", start, term) if sign == "-" else term
        term = self._atom()
        if raised := self._take(*_RAISED):
            return self._term("^", start, term, Expression("number", raised, value=_RAISED[raised]))
        return self._term("^", start, term, self._nested(self._signed)) if self._take("^") else term

    def _nested(self, read: Callable[[], Expression], *, in_bars: bool | None = None) -> Expression:
        if self._depth == DEEPEST:
            raise InputError(f"A formula may be nested {DEEPEST} deep, and this one is deeper.")
        outer = self._depth, self._in_bars
        self._depth, self._in_bars = self._depth + 1, self._in_bars if in_bars is None else in_bars
        term = read()
        self._depth, self._in_bars = outer
        return term

    def _atom(self) -> Expression:
        token = self._next
        text = self._text[token.start : token.end]
        if kind := self._take("number", *CONSTANTS, *COORDINATES):
            value = float(text) if kind == "number" else CONSTANTS.get(kind, math.nan)
            return Expression(kind, text, value=value)
        if self._take(*FUNCTIONS):
            return self._call(token)
        if self._take("(", "|"):
            is_bar = token.kind == "|"
            inner = self._nested(self._comparison, in_bars=is_bar)
            self._close(token, "|" if is_bar else ")")
            return self._term("abs", token.start, inner) if is_bar else inner
        if not token.kind:
            raise self._fault(self._tokens[self._place - 1], "needs something after it.")
        raise self._fault(token, "needs a number, a coordinate or a bracket before it.")

    def _close(self, opening: _Token, kind: str) -> None:
        if self._next.kind == ",":
            raise self._misplaced()
        if not self._take(kind):
            raise self._fault(opening, "is never closed.")

    def _call(self, token: _Token) -> Expression:
        function, opening = FUNCTIONS[token.kind], self._next
        misused = self._fault(token, f"must be written like {function.example}.")
        if not self._take("("):
            raise misused
        parts = [self._nested(self._comparison, in_bars=False)]
        while self._take(","):
            parts.append(self._nested(self._comparison, in_bars=False))
        self._close(opening, ")")
        if not function.least <= len(parts) <= function.most:
            raise misused
        if token.kind == "curve" and not all(0 <= part.value < 1e9 for part in parts[1:]):
            raise misused
        return self._term(token.kind, token.start, *parts)


def _instead(word: str) -> str:
    names = [*COORDINATES, *CONSTANTS, *FUNCTIONS]
    for cut in range(1, min(len(word), 8)):
        if (first := word[:cut]) in names and (rest := word[cut:]) in names:
            meant = f"{first}({rest})" if first in FUNCTIONS else f"{first}*{rest}"
            return f"Did you mean {meant}?"
    if close := get_close_matches(word, FUNCTIONS, 1, 0.7):
        return f"Did you mean {close[0]}?"
    return f"A formula may hold numbers and {', '.join(names)}."
