"""Link, page, snippet and command, for every view in the registry and for a user's file."""

import itertools
import json
import shlex
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

from densitylab.cli import main
from densitylab.export.captions import caption, command, file_stem, snippet
from densitylab.export.files import content
from densitylab.export.latex import latex_figure
from densitylab.export.printing import Look, plate
from densitylab.locations import APP_ROOT
from densitylab.samples.table import read_table
from densitylab.ui.own_files import OwnFile
from densitylab.views.codec import VERSION_KEY, decode, decode_exactly, split_link, to_link
from densitylab.views.data import Data
from densitylab.views.registry import VIEWS
from densitylab.views.settings import Whole

FILE, COLUMN = "-it's $HOME.csv", '=a "b" & c\\'


def small(view_type):
    """Every count at its least, which makes a study quick, and a seed that is not the default."""
    texts = {"seed": "5"}
    for name, setting in view_type.settings().items():
        kind = setting.kind_in(decode(view_type, texts)[0])
        if isinstance(kind, Whole) and name != "seed":
            texts[name] = str(kind.low)
    return decode(view_type, texts)[0]


def on_the_page(view):
    page = AppTest.from_file(str(APP_ROOT / "pages" / f"{view.address}.py"), default_timeout=120)
    page.query_params.update(split_link(to_link(view))[1])
    if view.own_file:
        page.session_state["own files"] = {view.file: OwnFile(FILE, Path(FILE).read_bytes())}
    page.session_state[f"{view.address}-numbers"] = page.session_state["share"] = True
    assert not page.run().exception
    return page.dataframe[-1].value, [block.value.strip() for block in page.code]


@pytest.mark.parametrize("address", [*VIEWS, "data"])
def test_link_page_snippet_and_command_agree(address, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("time.thread_time", itertools.count().__next__)  # some tables hold times
    if address == "data":
        pd.DataFrame({COLUMN: np.random.default_rng(0).random(200)}).to_csv(FILE, sep=";")
        view = Data(
            upload=read_table(FILE, sep=";", header=1), x=COLUMN, x_support=(0, 1), confidence=True
        )
    else:
        view = small(VIEWS[address])
    link = f"https://example.org/lab/{to_link(view)}"
    named, texts = split_link(link)
    assert (named, list(texts)) == (address, [VERSION_KEY, *view.settings()])
    reopened = decode_exactly(type(view), texts)
    assert (replace(reopened, upload=view.own_file) if view.own_file else reopened) == view

    shown, blocks = on_the_page(view)
    script = {}
    exec(next(block for block in blocks if block.startswith("import ")), script)
    result, table = script["result"], script["table"]
    pd.testing.assert_frame_equal(shown, table, check_dtype=False)

    name = next(iter(view.figures(result)))
    assert blocks[-2:] == [snippet(view, name).strip(), command(view, name)]
    figure = tmp_path / f"{file_stem(view, name)}.html"
    from_snippet = figure.read_bytes()
    figure.unlink()
    main(shlex.split(blocks[-1])[1:])
    assert figure.read_bytes() == from_snippet
    main(["render", link, "-o", "table.csv", *[f"--data={FILE}"] * (address == "data")])
    assert (tmp_path / "table.csv").read_bytes() == content(view, result, "csv")
    assert pd.read_csv("table.csv").shape == table.shape

    for name, picture in view.figures(result).items():
        ((panel,),) = plate([picture], Look()).rows
        assert panel.figure["layout"]["paper_bgcolor"] == "white"
        words = caption(view, result, name, picture)
        assert all(standing.kind.lower() in words.lower() for standing in view.standing(result))
        assert ("seed=5" in words) == ("seed" in view.settings())
        assert latex_figure(view, result, name, picture).isascii()


def test_a_table_on_a_page_tells_apart_values_that_are_far_from_zero():
    def script():
        import pandas as pd

        from densitylab.ui.chart import show_table

        show_table(pd.DataFrame({"time": [1.7e9, 1.7e9 + 1], "small": [1e-9, float("inf")]}))

    columns = json.loads(AppTest.from_function(script).run().dataframe[0].proto.columns)
    formats = [columns[name]["type_config"]["format"] for name in ("time", "small")]
    assert [formats[0] % (1.7e9 + 0.25), formats[1] % 1e-9] == ["1700000000.25", "1e-09"]
