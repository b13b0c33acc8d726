"""A figure block that compiles with pdfLaTeX, graphicx and amssymb, whatever its text."""

import re
import unicodedata
from pathlib import PurePath

from densitylab.errors import InputError
from densitylab.export.captions import caption, file_stem
from densitylab.export.printing import is_wide
from densitylab.views.base import Picture, View

_RAISED, _LOWERED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿⁱʲʳˢᵈᵖᵗˣᵀ", "₀₁₂₃₄₅₆₇₈₉₊₋₍₎ₐₑₕᵢⱼₖₗₘₙₚᵣₛₜₓ"
_SIGN = re.compile(f"[{_RAISED}]+|[{_LOWERED}]+|.[\u0300-\u036f]*")
_LONG_RUN = re.compile("([^ =]{20,}[^ =,.])")
_SIGNS_BETWEEN_BREAKS = 8

_OWN = {
    "√": r"\ensuremath{\surd}",
    "|": r"\ensuremath{|}",
    "★": r"\ensuremath{\bigstar}",
    "\N{NON-BREAKING HYPHEN}": "-",
}
_ABOVE = {
    "\u0300": "grave",
    "\u0301": "acute",
    "\u0302": "hat",
    "\u0303": "tilde",
    "\u0304": "bar",
    "\u0306": "breve",
    "\u0307": "dot",
    "\u0308": "ddot",
    "\u030c": "check",
}
_BELOW = {"\u0323": "d", "\u0326": "textcommabelow", "\u0327": "c", "\u0331": "b"}

_IN_T1 = "«»‹›‚„ÐðÞþĐđŊŋĄąĘęĮįŲų˛"
"""LaTeX's default fonts lack these, but it can switch to others without a package."""
_NEEDS_A_PACKAGE = re.compile("[ŉƕƞɐ-ʯΐϒЀ-ӿℋℐℒℛℬℰℱℳ⅓-⅞↜↝⇅⇵∟∬∭∯-∱∻∾≆≋≌≙≛≸≹⊧⊨⊫⊶⊷⊹⊾⋘⋙⋨⋰⌆⌕♩-♯⨏⨖𝐀-𝟿]")
"""The characters for which pylatexenc gives a command that our two packages do not define."""

_CYRILLIC = {
    letter: slot
    for first, letters in {
        0: "ЊЉЏЭІЄЂЋњљџэієђћЮЖЙЁѴѲЅЯюжйёѵѳѕя",
        65: "АБЦДЕФГХИЈКЛМНОПЧРСТУВЩШЫЗ",
        94: "ЬЪ",
        97: "абцдефгхијклмнопчрстувщшыз",
        126: "ьъ",
    }.items()
    for slot, letter in enumerate(letters, first)
}
"""The places of letters in wncyr10, one of the AMS fonts that amssymb comes with."""
_CYRILLIC_FONT = [
    r"\DeclareFontFamily{U}{wncyr}{}\DeclareFontShape{U}{wncyr}{m}{n}{<->wncyr10}{}",
    r"\def\cyrillic#1{{\usefont{U}{wncyr}{m}{n}\symbol{#1}}}",
]

_MISREAD_IN_A_NAME = re.compile(r'[%#{}\\"$|\x00-\x1f]|\^\^|  |^[ ~]')


def latex_figure[Result](
    view: View[Result],
    result: Result,
    name: str,
    picture: Picture,
    *,
    image: str | None = None,
    in_a_folder: bool = False,
) -> str:
    """The block includes `image`, or else the PDF that a page gives.

    One that lies `in_a_folder` finds its image from there, wherever the document is.
    """
    stem, environment = file_stem(view, name), "figure*" if is_wide(picture.figure) else "figure"
    words, lines = to_latex(caption(view, result, name, picture)), [r"\centering"]
    if r"\cyrillic{" in words:
        lines += _CYRILLIC_FONT
    if in_a_folder:
        lines.append(r"\graphicspath{{\CurrentFilePath/}}")
    lines += [
        rf"\includegraphics[width=\linewidth]{{{image or f'{stem}.pdf'}}}",
        rf"\caption[{{{to_latex(picture.title)}}}]{{{words}}}",
        rf"\label{{fig:{stem}}}",
    ]
    body = "".join(f"  {line}\n" for line in lines)
    return f"\\begin{{{environment}}}\n{body}\\end{{{environment}}}\n"


def includable(image: PurePath) -> str:
    """The image's name, if LaTeX can read it."""
    name = image.as_posix()
    if found := _MISREAD_IN_A_NAME.search(name):
        raise InputError(f"LaTeX cannot include {name!r}: choose a name without {found[0]!r}.")
    return name


def to_latex(text: str) -> str:
    """The text as LaTeX that prints it. A line may break inside a very long word.

    A character that is in none of the fonts is given by its number, as in [U+8EAB].
    """
    parts = _LONG_RUN.split(re.sub(r"\s+", " ", unicodedata.normalize("NFC", text)))
    written = []
    for part in parts:
        for k, sign in enumerate(_SIGN.findall(part)):
            if k and k % _SIGNS_BETWEEN_BREAKS == 0 and _LONG_RUN.fullmatch(part):
                written.append(r"\allowbreak{}")
            latex = _sign(sign)
            written.append(_by_number(sign) if latex is None else latex)
    return "".join(written)


def _by_number(sign: str) -> str:
    return "".join(rf"\allowbreak[U+{ord(character):04X}]" for character in sign)


def _sign(sign: str) -> str | None:
    """A run of superscripts or subscripts, or a character with its accents, if it can be set."""
    if sign[0] in _RAISED + _LOWERED:
        mark = "^" if sign[0] in _RAISED else "_"
        bare = unicodedata.normalize("NFKC", sign).replace("−", "-")
        return rf"\ensuremath{{{{}}{mark}{{{bare}}}}}"
    if len(sign) == 1:
        return _character(sign)
    base, accent = _sign(sign[:-1]), sign[-1]
    if base is None:
        return None
    if accent in _ABOVE:
        letter = base if base.isalpha() else rf"\mbox{{{base}}}"
        return rf"\ensuremath{{\{_ABOVE[accent]}{{{letter}}}}}"
    return rf"\{_BELOW[accent]}{{{base}}}" if accent in _BELOW else base


def _character(character: str) -> str | None:
    from pylatexenc import latexencode

    if character in _OWN:
        return _OWN[character]
    if character in _CYRILLIC:
        return rf"\cyrillic{{{_CYRILLIC[character]}}}"
    named = ord(character) in latexencode.get_builtin_uni2latex_dict()
    if " " <= character <= "~" or (named and not _NEEDS_A_PACKAGE.match(character)):
        latex = latexencode.unicode_to_latex(character)
        return rf"{{\fontencoding{{T1}}\selectfont{latex}}}" if character in _IN_T1 else latex
    simpler = unicodedata.normalize("NFKD", character)
    if simpler == character:
        return None
    signs = [_sign(sign) for sign in _SIGN.findall(simpler)]
    return None if None in signs else "".join(filter(None, signs))
