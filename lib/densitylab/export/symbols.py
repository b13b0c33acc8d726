"""Find the mathematical symbols in a label, so that they can be set in italics."""

import re
import unicodedata
from collections.abc import Collection, Iterator
from html import escape
from typing import Any

from densitylab.views.base import View
from densitylab.views.data import Data
from densitylab.views.supnorm.compare import Compare

RAISED, LOWERED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿⁱʲʳˢᵈᵖᵗˣᵀ", "₀₁₂₃₄₅₆₇₈₉₊₋₍₎ₐₑₕᵢⱼₖₗₘₙₚᵣₛₜₓ"

_LETTER = rf"[^\W\d_{RAISED}{LOWERED}]"
_UPRIGHT = (
    r"</?[a-z][^<>]*>|&#?\w+;"  # Plotly's markup
    rf"|(?<!{_LETTER})(?:[a-z]\.){{2,}}"  # s.e.
    r"|(?<!\S)\([a-z]\)"  # a panel's letter, or a unit
    r"|(?<=\w)['’][st]"  # paper's, Theorem 5's
)
_SYMBOL = rf"(?<!{_LETTER})(?![aAI])[A-Za-zα-ω][\u0300-\u036f]*(?!{_LETTER})"

_INDEX = r"(?<=[A-Za-z\d|])[_^](?:\([^()]+\)|\w(?!\w))"
"""As `plain_label` writes one."""


def own_words(view: View[Any]) -> tuple[str, ...]:
    """The text in a view's labels that its user chose."""
    if isinstance(view, Compare):
        return tuple(view.rivals)
    return tuple(view.columns) if isinstance(view, Data) else ()


def pieces(text: str, own: Collection[str]) -> Iterator[tuple[str, str]]:
    """The text in order, each piece with its kind: "own", "symbol", "index" or "words".

    A symbol is a letter on its own, but not "a", "A" or "I", and not within any text of `own`.
    """
    names = "|".join(map(re.escape, sorted(filter(None, own), key=len, reverse=True))) or "(?!)"
    pattern = rf"(?P<own>(?<!{_LETTER})(?:{names})(?!{_LETTER}))|{_UPRIGHT}"
    pattern += f"|(?P<symbol>{_SYMBOL})|(?P<index>{_INDEX})"
    done = 0
    for found in re.finditer(pattern, text):
        if found.lastgroup:
            yield "words", text[done : found.start()]
            yield found.lastgroup, found[0]
            done = found.end()
    yield "words", text[done:]


def typeset(label: str, own: Collection[str] = ()) -> str:
    """One of Plotly's labels, with its symbols in italics and all its indices set alike."""
    names = [escape(name, quote=False) for name in own]
    return "".join(
        f"<i>{text}</i>" if kind == "symbol" else _with_indices(text, italic=kind == "words")
        for kind, text in pieces(label, names)
    )


def bare(index: str) -> str:
    """Raised or lowered characters as ordinary ones."""
    return unicodedata.normalize("NFKC", index)


def _with_indices(text: str, italic: bool) -> str:
    def index(found: re.Match[str]) -> str:
        tag, inner = "sup" if found[0][0] in RAISED else "sub", bare(found[0])
        return f"<{tag}>{typeset(inner) if italic else inner}</{tag}>"

    return re.sub(f"[{RAISED}]+|[{LOWERED}]+", index, text)
