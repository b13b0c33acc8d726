"""What goes with a figure: a caption that stands alone, and the code that makes it again."""

import re
import shlex
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from densitylab import __version__
from densitylab.export.panels import letters_of
from densitylab.export.printing import Look
from densitylab.views.base import Picture, Standing, View
from densitylab.views.settings import FormulaText, spell
from densitylab.views.supnorm.compare import Compare

_MOST_NAMED = 3


def caption[Result](view: View[Result], result: Result, name: str, *pictures: Picture) -> str:
    """`name` joins the pictures' names by commas. The summary reads a page, so it is left out."""
    return f"{description(pictures)} {small_print(view, result, name)}"


def description(pictures: Sequence[Picture]) -> str:
    """What each panel shows, under its letter."""
    sentences = []
    for picture, letters in zip(pictures, letters_of(pictures), strict=True):
        marks = [f"({letter})" for letter in letters]
        title = picture.title if picture.title.endswith((".", "?")) else f"{picture.title}."
        lead = f"{marks[0]} Now, {marks[1]} pinned:" if len(marks) > 1 else "".join(marks)
        sentences += [lead, title, picture.caption.strip()]
    return " ".join(filter(None, sentences))


def small_print[Result](view: View[Result], result: Result, name: str | None) -> str:
    """How far to trust the pictures or, without `name`, the table, and how to make them again."""
    sentences = [
        *view.caveats(result),
        *view.notes(result),
        "The whole view's numbers stand as follows.",
        *_standing(view.standing(result)),
        _origin(view, name),
    ]
    return " ".join(sentences)


def _standing(standings: Sequence[Standing]) -> list[str]:
    """A sentence for each kind of number. The commonest kind goes unlisted if its list is long."""
    quantities: dict[str, dict[str, None]] = {}
    for quantity, kind, _ in standings:
        label = "calibrated (ours, no theorem)" if kind == "calibrated" else kind
        quantities.setdefault(label[0].upper() + label[1:], {})[quantity] = None
    lists = {label: "; ".join(names) for label, names in quantities.items()}
    commonest = max(quantities, key=lambda label: len(quantities[label]))
    if len(quantities[commonest]) > _MOST_NAMED:
        del lists[commonest]
        lists[commonest] = "all other numbers" if lists else "all numbers"
    return [f"{label}: {names}." for label, names in lists.items()]


def _origin[Result](view: View[Result], name: str | None) -> str:
    what = "Its table" if name is None else f"Picture{'s' if ',' in name else ''} “{name}”"
    data = f", from {view.own_file.name}" if view.own_file else ""
    return (
        f"Made with densitylab {__version__}, whose {view.address} view lists departures "
        f"from the paper. {what}{data}, with {', '.join(spelled_settings(view))}."
    )


def file_stem(view: View[Any], picture: str) -> str:
    return re.sub(r"[^A-Za-z0-9]+", "-", f"{view.address}-{picture}")


def _telling(view: View[Any]) -> dict[str, Any]:
    """All settings, but for those that are left alone and either have no effect or are empty.

    A formula with no effect is always left out, since a reader would take it for the one in use.
    """
    unused, values = view.unused(), {}
    for name, setting in view.settings().items():
        value = getattr(view, name)
        is_changed = value != setting.default_in(view) and not isinstance(setting.kind, FormulaText)
        if is_changed or (name not in unused and spell(value)):
            values[name] = value
    return values


def spelled_settings(view: View[Any]) -> list[str]:
    return [f"{name}={spell(value)}" for name, value in _telling(view).items()]


def _asked(look: Look | None) -> dict[str, Any]:
    """What differs from the default."""
    default = asdict(Look())
    return {name: x for name, x in asdict(look or Look()).items() if x != default[name]}


def snippet(view: View[Any], picture: str, look: Look | None = None) -> str:
    arguments = [repr(view.address), *(f"{name}={x!r}" for name, x in _telling(view).items())]
    if view.own_file:
        arguments.insert(1, f"data={view.own_file.name!r}")
    rows = [""]
    for argument in arguments:
        if len(rows[-1] + argument) > 80:
            rows.append("")
        rows[-1] += f" {argument},"
    asked = "".join(f", {name}={value!r}" for name, value in _asked(look).items())
    kind, others = ("pdf", ".svg, .png") if asked else ("html", ".pdf, .svg, .png")
    target = f"{file_stem(view, picture)}.{kind}"
    lines = [
        "import densitylab as dl",
        "",
        "view = dl.view(",
        *(f"   {row}" for row in rows if row),
        ")",
        "result = view.run()",
        "table = view.table(result)",
        f"dl.save(view, result, {target!r}, picture={picture!r}{asked})  # or {others}",
    ]
    return "\n".join(lines) + "\n"


def command(view: View[Any], picture: str | None = None, look: Look | None = None) -> str:
    """For a POSIX shell. Without `picture`, it draws the main one."""
    words = ["densitylab", "render", view.address, *spelled_settings(view)]
    if view.own_file:
        words.append(f"--data={view.own_file.name}")
    if isinstance(view, Compare):
        words += view.rivals.options()
    if picture is None:
        return shlex.join([*words, "-o", f"{view.address}.html"])
    asked = [f"--{name}={value}" for name, value in _asked(look).items()]
    target = f"{file_stem(view, picture)}.{'pdf' if asked else 'html'}"
    return shlex.join([*words, "--picture", picture, *asked, "-o", target])
