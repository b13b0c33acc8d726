import shlex
import socket
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from densitylab import fit_supnorm
from densitylab.cli import main
from densitylab.export.captions import command
from densitylab.samples.read import read_sample
from densitylab.studies import offered
from densitylab.views.registry import open_view


def test_a_port_out_of_range_is_refused():
    with pytest.raises(SystemExit, match="--port must be a whole number from 1 to 65,535"):
        main(["--port", "70000"])


def test_a_port_in_use_is_refused():
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(SystemExit, match="--port"):
        main(["--port", str(taken.getsockname()[1])])


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(500, 4)), columns=[*"abc", "d, e"])
    frame.to_csv("four.csv")
    frame[["a", "b"]].to_csv("two.csv", sep=";", decimal=",")
    return tmp_path


@pytest.mark.parametrize(
    ("words", "columns"),
    [(["two.csv"], ["a", "b"]), (["four.csv", "--columns", '"d, e"'], ["d, e"])],
)
def test_fit_writes_the_librarys_estimates_on_a_grid(folder, capsys, words, columns):
    main(["fit", *words, "-o", "grid.CSV", "degree=1"])
    grid, sample = pd.read_csv("grid.CSV"), read_sample(words[0], columns)
    for method in ("partition", "averaged"):
        fit = fit_supnorm(sample.values, method=method)
        assert grid[f"{method} density"].to_numpy() == pytest.approx(fit.pdf(grid[columns]))
    assert "From 500 rows" in capsys.readouterr().out


def test_typed_settings_override_a_links(folder):
    main(
        ["render", "http://h:1/kappa?degree=3&n=99&u=0.5", "degree=2", "-o", "a.txt", "-o", "a.tex"]
    )
    assert "degree=2" in (folder / "a.txt").read_text("utf-8")
    assert "u=0.5" in (folder / "a.tex").read_text("utf-8")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("render", "required"),
        ("render nothing -o x.csv", "must be one of kappa"),
        ("render kappa degree=9 -o x.csv", "degree must be a whole number"),
        ("render kappa n=9 -o x.csv", "key must be one of"),
        ("render kappa degree -o x.csv", "key=value"),
        ("render kappa?v=2 -o x.csv", "needs a newer densitylab"),
        ("render kappa?colour=red -o x.csv", "no setting 'colour'"),
        ("render http://[x/kappa -o x.csv", "not a link"),
        ("render kappa -o x.jpg", "ending must be one of"),
        ("render kappa -o x.csv -o nowhere/x.csv", "Cannot write"),
        ("render kappa -o two.csv/x.csv", "Cannot write"),
        (f"render kappa -o {'x' * 300}.csv", "Cannot write"),
        ("render kappa -o x.html --picture none", "picture must be one of curves"),
        ("render kappa", "name one after -o or --table"),
        ("render kappa -o x.html --picture curves,none", "picture must be one of curves"),
        ("render kappa -o x.html --picture worst,worst", "names 'worst' twice"),
        ("render kappa -o x.html --style plain", "style must be one of journal, grey"),
        ("render kappa -o x.html --width 2", "single, double or a number of millimetres"),
        ("render kappa -o x.html --width wide", "single, double or a number of millimetres"),
        ("render kappa --table x.pdf", "table's file must be one of tex, csv"),
        ("render kappa -o x.tex --table ./x.tex", "both name"),
        ("fit two.csv --table two.csv", "overwrite"),
        ("render kappa -o x.csv --workers 0", "--workers"),
        ("render kappa -o x.csv --data two.csv", "Only the data view takes a file"),
        ("render kappa -o x.pdf", "need Chrome or Chromium"),
        ("render data?file=abc -o x.csv", "Give the file again"),
        ("render data?file=abc --data two.csv -o x.csv", "not the file"),
        ("fit absent.csv", "absent.csv"),
        ("fit four.csv -o x.csv", "one to three of 'a', 'b'"),
        ("fit two.csv --columns a,z -o x.csv", "no single column 'z'"),
        ("fit two.csv --columns=", "one to three"),
        ("fit two.csv -o ./two.csv", "overwrite"),
        ("--colour", "unrecognized"),
    ],
    ids=lambda value: value[:40],
)
def test_an_error_is_one_line_and_leaves_no_file(folder, monkeypatch, line, cause):
    monkeypatch.setattr("densitylab.export.chrome.has_chrome", lambda: False)
    with pytest.raises(SystemExit, match=cause) as stopped:
        main(line.split())
    # Python writes an exit code that is text to stderr, and exits with status 1.
    assert stopped.value.code.startswith("densitylab: ")
    assert "\n" not in stopped.value.code
    assert sorted(path.name for path in folder.iterdir()) == ["four.csv", "two.csv"]


def test_fit_and_render_take_the_option_that_a_refusal_names(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("prices.csv").write_text("Preis\n1.027\n985\n1.058\n990\n")
    with pytest.raises(SystemExit, match='or decimal="," for the value 1027'):
        main(["fit", "prices.csv"])
    main(["fit", "prices.csv", "decimal=,", "-o", "fit.csv"])
    main(["render", "data?decimal=,", "--data", "prices.csv", "-o", "link.csv"])
    assert pd.read_csv("fit.csv")["Preis"].between(900, 1100).all()
    assert Path("fit.csv").read_bytes() == Path("link.csv").read_bytes()


def test_a_rival_from_the_command_line_is_in_the_command_that_a_page_gives(forgetting_rivals):
    Path("mine.py").write_text("def flat(sample):\n    return lambda x: 1 + 0 * x\n")
    small = ["n=100", "samples=2", "peers=none", "sizes=1"]
    main(["render", "compare", "--rival", "Method B=mine.py:flat", *small, "-o", "first.csv"])
    assert "Method B" in set(pd.read_csv("first.csv")["method"])
    again = shlex.split(command(open_view("compare?" + "&".join(small), {}, None)))
    offered._offered.clear()
    main([*again[1:-1], "again.csv"])
    assert Path("again.csv").read_bytes() == Path("first.csv").read_bytes()
    with pytest.raises(SystemExit, match="Only the compare view"):
        main(["render", "windows", "--rival", "mine.py:flat", "-o", "w.csv"])
    with pytest.raises(SystemExit, match="no function 'round' in it"):
        main(["--rival", "mine.py:round"])
