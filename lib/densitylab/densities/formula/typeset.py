"""A formula as LaTeX. It is written from the terms alone, so none of the typed text gets in."""

from densitylab.densities.formula.terms import Expression

_SUM, _PRODUCT, _POWER, _ATOM = range(4)
_LEVELS = {"+": _SUM, "-": _SUM, "minus": _SUM, "*": _PRODUCT, "/": _PRODUCT, "^": _POWER}
_SIGNS = {"<": "<", ">": ">", "<=": r"\le", ">=": r"\ge"}
_LIKE_A_NUMBER = (*"0123456789", r"\frac", r"\mathbf")
_AROUND = {
    "abs": r"\left|{}\right|",
    "sqrt": r"\sqrt{{{}}}",
    "floor": r"\left\lfloor {}\right\rfloor",
    "normal": r"\varphi_{{{1},\,{2}}}\!\left({0}\right)",
}


def latex(term: Expression) -> str:
    r"""For mathematics mode.

    Examples:
        >>> from densitylab.densities.formula import parse
        >>> print(latex(parse("1 + sin(pi*x)^2/2")))
        1 + \frac{\operatorname{sin}\!\left(\pi\,x\right)^{2}}{2}
    """
    parts = term.parts
    match term.name:
        case "number":
            return number(term.value)
        case "pi":
            return r"\pi"
        case "+" | "-":
            second = _operand(parts[1], _SUM if term.name == "+" else _PRODUCT)
            return f"{latex(parts[0])} {term.name} {second}"
        case "minus":
            return f"-{_operand(parts[0], _PRODUCT)}"
        case "*":
            first = _at_least(parts[0], _SUM if parts[0].name == "minus" else _PRODUCT)
            second = _operand(parts[1], _PRODUCT)
            joint = r" \cdot " if second.startswith(_LIKE_A_NUMBER) else r"\,"
            return first + joint + second
        case "/":
            return rf"\frac{{{latex(parts[0])}}}{{{latex(parts[1])}}}"
        case "^":
            return f"{_at_least(parts[0], _ATOM)}^{{{latex(parts[1])}}}"
        case "compare":
            signs = ["", *(f" {_SIGNS[sign]} " for sign in term.signs)]
            chain = "".join(s + latex(part) for s, part in zip(signs, parts, strict=True))
            return rf"\mathbf{{1}}\!\left\{{{chain}\right\}}"
        case "curve":
            return rf"\operatorname{{curve}}\!{_bracketed(latex(parts[0]))}"
        case name if name in _AROUND:
            return _AROUND[name].format(*map(latex, parts))
        case name if parts:
            return rf"\operatorname{{{name}}}\!{_bracketed(', '.join(map(latex, parts)))}"
    return term.name


def scaled(term: Expression, factor: float) -> str:
    """The formula times a factor, which is given to four digits."""
    shown = Expression("number", "", value=float(f"{factor:.4g}"))
    return latex(term if shown.value == 1 else Expression("*", "", (shown, term)))


def number(value: float, digits: int = 15) -> str:
    leading, _, power = f"{value:.{digits}g}".partition("e")
    return rf"{leading} \cdot 10^{{{int(power)}}}" if power else leading


def _at_least(term: Expression, level: int) -> str:
    """In brackets, if it binds more loosely than this."""
    text = latex(term)
    own = _PRODUCT if term.name == "number" and "^" in text else _LEVELS.get(term.name, _ATOM)
    return _bracketed(text) if own < level else text


def _operand(term: Expression, level: int) -> str:
    """The same, for a term after a sign, where a minus cannot stand bare."""
    text = _at_least(term, level)
    return _bracketed(text) if text.startswith("-") else text


def _bracketed(text: str) -> str:
    return rf"\left({text}\right)"
