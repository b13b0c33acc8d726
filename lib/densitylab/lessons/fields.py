"""A TOML file read field by field, so that every refusal names the field or the faulty quotes."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, NoReturn

from densitylab.errors import InputError

LATEX_HINT = "Put LaTeX in 'single' quotes."

_QUOTED = re.compile(
    "|".join(
        [
            r"#.*",
            r"'''[\s\S]*?'{3,5}",
            r'"""(?:\\[\s\S]|[^\\])*?"{3,5}',
            r"'[^'\n]*'",
            r'"(?:\\.|[^"\\\n])*"',
            r"""(?P<unclosed>['"])""",
        ]
    )
)
"""Each text in quotes. Comments are matched too, so that the quotes in them are passed over."""
_AFTER_QUOTES = re.compile(r"[ \t\r]*(?:[,.=#\]}\n]|\Z)")
_QUOTE_FAULTS = {
    "'": "text in 'single' quotes can hold no apostrophe and no line break. Put it in "
    "'''triple single''' quotes.",
    '"': 'text in "double" quotes can hold no double quote and no line break. Put it in '
    "'''triple single''' quotes.",
    "'''": "the text that opens here with ''' needs the same three quotes at its end.",
    '"""': 'the text that opens here with """ needs the same three quotes at its end.',
}

_FORMULA = re.compile(r"(?<!\\)(\$\$?)([^$]+)\1")
_ESCAPE = re.compile(r"\\(?:[a-zA-Z]+|.)")
_COMMAND = re.compile(
    r"""\\(?: [bfr][a-zA-Z]+
    | n(?: abla | atural | cong | e | earrow | eg | eq | ewline | exists | [gl]eq\w* | gtr | i
         | ([lL]eft|[rR]ight)\w*arrow | less | mid | olimits | onumber | ot | otag
         | otin | parallel | prec\w* | sim | su(bset|pset|cc)\w* | u | [vV][dD]ash | warrow )
    | t(?: ag | an | anh | au | binom | ext\w* | frac | herefore | heta | hick\w+ | hinspace
         | ilde | imes | iny | o | op | riangle\w* | t | wohead\w+ ) )""",
    re.VERBOSE,
)
"""The commands of LaTeX that begin like an escape. A formula may hold a true line break or tab
before a letter, so those in n and t are spelt out."""

_KINDS = {
    str: "text in quotes",
    int: "a whole number",
    bool: "true or false",
    list: "a list",
    dict: "a table",
}


class Garbling(NamedTuple):
    """A command of LaTeX whose first letter TOML would take for an escape."""

    line: int
    command: str


def parse(source: str) -> tuple[dict[str, Any], dict[str, list[Garbling]]]:
    """The document as its author meant it, and what was mended in it, by the text that holds it.

    If it is not TOML, raise an InputError with the line and, for a slip in quoting, the cure.
    """
    try:
        tomllib.loads(source)
    except (ValueError, RecursionError) as error:
        place = re.search(r"at line (\d+)", str(error))
        lines = source.split("\n")
        last = int(place[1]) if place else len(lines)
        for line, cause in _quote_faults(source):
            if line <= last:
                raise InputError(f"line {line}: {cause}") from None
        hint = f" {LATEX_HINT}" if "\\" in lines[last - 1] else ""
        raise InputError(f"is not valid TOML: {error}.{hint}") from None
    mended, garblings = _mend(source)
    return tomllib.loads(mended), garblings


def _mend(source: str) -> tuple[str, dict[str, list[Garbling]]]:
    """Double the backslashes of LaTeX, where double quotes would swallow them."""
    offsets, garblings = [], dict[str, list[Garbling]]()
    for quoted in _QUOTED.finditer(source):
        if commands := list(_swallowed(quoted)):
            starts = [command.start() for command in commands]
            offsets += starts
            meant = _doubled(quoted[0], [start - quoted.start() for start in starts])
            garblings.setdefault(tomllib.loads(f"text = {meant}")["text"], []).extend(
                Garbling(_line(source, command.start()), command[0]) for command in commands
            )
    return _doubled(source, offsets), garblings


def _swallowed(quoted: re.Match[str]) -> Iterator[re.Match[str]]:
    if not quoted[0].startswith('"'):
        return
    for formula in _FORMULA.finditer(quoted.string, *quoted.span()):
        start, end = formula.span(2)
        # In "$$\nu = 1\n$$", the dollars stand on lines of their own, and the letter is u.
        if formula[2].startswith(r"\n") and formula[2].endswith(r"\n"):
            start += len(r"\n")
        for escape in _ESCAPE.finditer(quoted.string, start, end):
            if _COMMAND.fullmatch(escape[0]):
                yield escape


def _doubled(text: str, backslashes: list[int]) -> str:
    ends = zip([0, *backslashes], [*backslashes, len(text)], strict=True)
    return "\\".join(text[start:end] for start, end in ends)


def _quote_faults(source: str) -> Iterator[tuple[int, str]]:
    """Quotes that are not closed, or that close in the middle of a text."""
    for quoted in _QUOTED.finditer(source):
        if quoted["unclosed"] or not _AFTER_QUOTES.match(source, quoted.end()):
            opening = source[quoted.start() : quoted.start() + 3]
            cause = _QUOTE_FAULTS.get(opening) or _QUOTE_FAULTS[opening[0]]
            yield _line(source, quoted.start()), cause


def _line(source: str, offset: int) -> int:
    return source.count("\n", 0, offset) + 1


def all_texts(node: object, path: str = "") -> Iterator[tuple[str, str]]:
    """Every text in a document, after its field as `TomlTable` names it."""
    if isinstance(node, str):
        yield path, node
    elif isinstance(node, dict):
        for name, child in node.items():
            yield from all_texts(child, f"{path}.{name}" if path else name)
    elif isinstance(node, list):
        for k, child in enumerate(node, 1):
            yield from all_texts(child, f"{path}[{k}]")


class TomlTable:
    """`path` leads from the top of the file to this table, and `known` names its fields."""

    def __init__(self, table: object, path: str, known: str) -> None:
        if not isinstance(table, dict):
            raise InputError(f"{path}: must be a table.")
        self._table, self._path = table, path
        for name in sorted(table.keys() - known.split()):
            self.refuse(name, f"no such field. Use {', '.join(known.split())}.")

    def __contains__(self, name: str) -> bool:
        return name in self._table

    def path(self, name: str) -> str:
        shown = name if name.isprintable() else repr(name)
        return f"{self._path}.{shown}" if self._path else shown

    def refuse(self, name: str, cause: str) -> NoReturn:
        raise InputError(f"{self.path(name)}: {cause}")

    @contextmanager
    def blaming(self, name: str) -> Iterator[None]:
        """Lay any refusal inside the block to this field."""
        try:
            yield
        except InputError as error:
            self.refuse(name, str(error))

    def get(self, name: str, kind: type, default: object = None) -> Any:
        """The field's value. Without a default, it is required."""
        value = self._table.get(name, default)
        if value is None:
            self.refuse(name, "is missing.")
        if type(value) is not kind:
            self.refuse(name, f"must be {_KINDS[kind]}.")
        return value

    def text(self, name: str, *, required: bool = True) -> str:
        text = self.get(name, str, None if required else "")
        # What double quotes leave of LaTeX that could not be mended, as outside a formula.
        if re.search(r"[\b\f\r]|\$[^$\n]*\t[a-z]", text):
            self.refuse(name, f"has a backslash that TOML took for its own. {LATEX_HINT}")
        text = text.strip()
        if required and not text:
            self.refuse(name, "is empty.")
        return text

    def rows(self, name: str, known: str) -> list[TomlTable]:
        """The tables of a list, which refusals count from 1."""
        tables = enumerate(self.get(name, list, []), 1)
        return [TomlTable(table, f"{self.path(name)}[{k}]", known) for k, table in tables]
