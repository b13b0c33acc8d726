"""A caption that lets a reader judge a figure and make it again, plain and in LaTeX."""

import re
import unicodedata
from importlib.metadata import version
from typing import Any

from densitylab.export.printing import is_wide
from densitylab.export.scripts import file_stem, spelled_settings
from densitylab.views.base import Picture, Result, View

_SCRIPTS = {"^": "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿⁱʲʳˢᵈᵗ", "_": "₀₁₂₃₄₅₆₇₈₉₊₋₍₎ₐₑₕᵢⱼₖₗₘₙₚᵣₛₜₓ"}
_ACCENTS = {"\u0302": "hat", "\u0303": "tilde", "\u0304": "bar"}


def caption(view: View[Result], result: Result, picture: Picture) -> str:
    """The picture's words, the summary, the standing of the numbers, settings and version."""
    # Calibrated numbers are where the product departs from a paper, so they keep their detail.
    standing = " ".join(
        f"{quantity}: {kind}." + f" {detail}" * (kind == "calibrated")
        for quantity, kind, detail in view.standing(result)
    )
    made = f"Made with densitylab {version('densitylab')}, view {view.address}"
    return (
        f"{picture.title.rstrip('.')}. {picture.caption.strip()} {view.summary(result)} {standing} "
        f"{made}: {', '.join(spelled_settings(view))}."
    )


def latex_figure(view: View[Result], result: Result, name: str, picture: Picture) -> str:
    """A figure block for pdfLaTeX with graphicx and amssymb."""
    stem, environment = file_stem(view, name), "figure*" if is_wide(picture.figure) else "figure"
    return (
        f"\\begin{{{environment}}}\n"
        "  \\centering\n"
        f"  \\includegraphics[width=\\linewidth]{{{stem}.pdf}}\n"
        f"  \\caption{{{to_latex(caption(view, result, picture))}}}\n"
        f"  \\label{{fig:{stem}}}\n"
        f"\\end{{{environment}}}\n"
    )


def to_latex(text: str) -> str:
    """The text as LaTeX that prints it. A character that LaTeX has no name for becomes "?"."""
    from pylatexenc import latexencode

    def script(mark: str) -> Any:
        return lambda run: rf"\ensuremath{{{{}}{mark}{{{_bare(run[0])}}}}}"

    def accented(found: re.Match[str]) -> str:
        return rf"\ensuremath{{\{_ACCENTS[found[2]]}{{{to_latex(found[1])}}}}}"

    rules = [(re.compile(f"[{run}]+"), script(mark)) for mark, run in _SCRIPTS.items()]
    rules += [
        (re.compile(f"(.)([{''.join(_ACCENTS)}])"), accented),
        (re.compile("√"), r"\\ensuremath{\\surd}"),
        (re.compile(r"\|"), r"\\ensuremath{|}"),
        (re.compile(r"\s+"), " "),
    ]
    own = latexencode.UnicodeToLatexConversionRule(latexencode.RULE_REGEX, rules)
    encoder = latexencode.UnicodeToLatexEncoder(
        conversion_rules=[own, "defaults"],
        unknown_char_policy="replace",
        unknown_char_warning=False,
    )
    return encoder.unicode_to_latex(text)


def _bare(raised: str) -> str:
    return unicodedata.normalize("NFKC", raised).replace("−", "-")
