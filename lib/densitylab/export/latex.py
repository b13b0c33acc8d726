"""A figure block that compiles with pdfLaTeX, graphicx and amssymb, whatever its text."""

import math
import re
import unicodedata
from collections.abc import Collection
from pathlib import PurePath

from densitylab.errors import InputError
from densitylab.export.captions import description, file_stem, small_print
from densitylab.export.printing import Look, width_of
from densitylab.export.symbols import LOWERED, RAISED, bare, own_words, pieces
from densitylab.views.base import Picture, View

_SIGN = re.compile(f"[{RAISED}]+|[{LOWERED}]+|.[\u0300-\u036f]*")
_LONG_RUN = re.compile("([^ =]{20,}[^ =,.])")
_SIGNS_BETWEEN_BREAKS = 8
_WIDEST_COLUMN = 100  # millimetres

_OWN = {
    "√": r"\ensuremath{\surd}",
    "−": r"\ensuremath{-}",
    "×": r"\ensuremath{\times}",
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

_MM_PER_LETTER, _MOST_CAPTION_LINES = 1.7, 34
"""For a caption in type of 10 points."""

_MISREAD_IN_A_NAME = re.compile(r'[%#{}\\"$|\x00-\x1f]|\^\^|  |^[ ~]')


def latex_figure[Result](
    view: View[Result],
    result: Result,
    name: str,
    *pictures: Picture,
    look: Look | None = None,
    image: str | None = None,
    in_a_folder: bool = False,
) -> str:
    """The block includes `image`, or else the PDF that a page gives.

    One that lies `in_a_folder` finds its image from there, wherever the document is.
    """
    look, stem, own = look or Look(), file_stem(view, name), own_words(view)
    mm = width_of(pictures, look)
    width = r"\linewidth" if isinstance(look.width, str | None) else f"{mm:g}mm"
    titles = with_symbols("; ".join(picture.title for picture in pictures), own)
    words = with_symbols(description(pictures), own), to_latex(small_print(view, result, name))
    size = f"width={width}"
    if len(pictures) > 1:  # Several panels and their long caption could overrun a page.
        letters = len(description(pictures)) + len(small_print(view, result, name))
        room = min(math.ceil(letters * _MM_PER_LETTER / mm) + 3, _MOST_CAPTION_LINES)
        size += rf",height=\dimexpr\textheight-{room}\baselineskip\relax,keepaspectratio"
    lines = [r"\graphicspath{{\CurrentFilePath/}}"] if in_a_folder else []
    lines += [
        rf"\includegraphics[{size}]{{{image or f'{stem}.pdf'}}}",
        rf"\caption[{{{titles}}}]{{{' '.join(words)}}}",
        rf"\label{{fig:{stem}}}",
    ]
    return floating("figure", mm, lines)


def floating(kind: str, mm: float, lines: list[str]) -> str:
    """A figure or a table around these lines. One that is too wide for a column spans both."""
    environment = f"{kind}*" if mm > _WIDEST_COLUMN else kind
    font = _CYRILLIC_FONT if any(r"\cyrillic{" in line for line in lines) else []
    body = "".join(f"  {line}\n" for line in [r"\centering", *font, *lines])
    return f"\\begin{{{environment}}}\n{body}\\end{{{environment}}}\n"


def with_symbols(text: str, own: Collection[str]) -> str:
    """As `to_latex`, with symbols in italics, and H^(−1,δ) or L_p with a true index."""
    written = []
    for kind, piece in pieces(text, own):
        if kind == "index":
            inner = with_symbols(piece[1:].removeprefix("(").removesuffix(")"), own)
            written.append(rf"\text{'super' if piece[0] == '^' else 'sub'}script{{{inner}}}")
        elif kind == "symbol" and piece.isascii():
            written.append(f"${piece}$")
        else:
            written.append(to_latex(piece))
    return "".join(written)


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
    if sign[0] in RAISED + LOWERED:
        mark = "^" if sign[0] in RAISED else "_"
        index = bare(sign).replace("−", "-")
        return rf"\ensuremath{{{{}}{mark}{{{index}}}}}"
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
