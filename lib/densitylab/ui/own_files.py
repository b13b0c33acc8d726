"""A visitor's files, which live in that visitor's session alone, and the controls that take them.

The address names the file on show by its digest, so Back and Forward move between files.
"""

from copy import copy
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import streamlit as st

from densitylab.errors import InputError
from densitylab.samples.reading.options import OPTIONS, Reading
from densitylab.samples.reading.text import MAX_BYTES
from densitylab.samples.table import Table, digest_of, parse
from densitylab.ui import link
from densitylab.ui.internals import forget_uploads
from densitylab.ui.results import forget_private
from densitylab.ui.served import component
from densitylab.views.data.view import AXES, SUPPORTS

MAX_PASTE = 10_000_000
"""In bytes. Streamlit closes the connection on a message of 25 MB, and JSON can double a text."""

_MOST_FILES = 10


@dataclass
class OwnFile:
    name: str
    content: bytes
    is_pasted: bool = False
    is_unexpected: bool = False
    """It was given to a link that asked for another file."""
    outcomes: dict[Reading, Table | InputError] = field(default_factory=dict)

    def read(self, reading: Reading) -> Table | InputError:
        """The latest three are kept, which is enough for a question and its two answers."""
        if reading not in self.outcomes:
            self.outcomes = dict(list(self.outcomes.items())[-2:])
            try:
                self.outcomes[reading] = parse(self.name, self.content, reading)
            except InputError as error:  # A copy is without the frames that hold the file's text.
                self.outcomes[reading] = copy(error)
        return self.outcomes[reading]


def _files() -> dict[str, OwnFile]:
    return st.session_state.setdefault("own files", {})


def own_file(digest: str) -> OwnFile | None:
    for other in _files().keys() - {digest}:
        _files()[other].outcomes.clear()
    return _files().get(digest)


def file_controls(has_file: bool) -> None:
    turn = st.session_state.get("own turn", 0)  # A new key is the one way to empty an uploader.
    upload, paste = f"upload-{turn}", f"paste-{turn}"
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center", key="source"):
        st.file_uploader(
            "A table with one row per point: CSV, TSV, text, xlsx, xls or ods",
            key=upload,
            max_upload_size=MAX_BYTES // 10**6,
            on_change=partial(_uploaded, upload),
            help="It stays in the server's memory, for you alone.",
        )
        with st.popover("Paste numbers", key=f"paste-panel-{turn}"):
            mount = component("paste")
            data = {"limit": MAX_PASTE, "forgotten": st.session_state.get("own forgotten", 0)}
            mount(key=paste, data=data, on_text_change=partial(_pasted, paste))
        if has_file:
            st.button("Example", on_click=_forget, help="Forget your data, and show the example.")


def _uploaded(key: str) -> None:
    if (file := st.session_state.get(key)) is not None:
        _receive(OwnFile(Path(file.name).name, file.getvalue()))
        forget_uploads()


def _pasted(key: str) -> None:
    if isinstance(text := st.session_state.get(key, {}).get("text"), str):
        _receive(OwnFile("pasted.txt", text.encode(errors="replace"), is_pasted=True))


def _receive(file: OwnFile) -> None:
    """Only the file that the address names keeps its settings. Any other starts clean."""
    files, digest, named = _files(), digest_of(file.content), link.query().get("file", "")
    file.is_unexpected = named not in ("", digest, *files)
    files.pop(digest, None)
    files[digest] = file
    while len(files) > 1 and (
        len(files) > _MOST_FILES or sum(len(each.content) for each in files.values()) > MAX_BYTES
    ):
        del files[next(iter(files))]
    _show(digest)


def _forget() -> None:
    _files().clear()
    st.session_state["own forgotten"] = st.session_state.get("own forgotten", 0) + 1
    _show("")


def _show(digest: str) -> None:
    st.session_state["own turn"] = st.session_state.get("own turn", 0) + 1
    forget_private()
    if digest != link.query().get("file", ""):
        link.drop("file", "counts", "period", "position", *OPTIONS, *AXES, *SUPPORTS)
        link.update({"file": digest} if digest else {})
