"""Tables for booktabs: their digits, their size on a page, and whether they compile."""

import re
import shutil
import subprocess
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import densitylab as dl
from densitylab.cli import main
from densitylab.export.booktabs import booktabs
from densitylab.export.printing import Look
from densitylab.export.rounding import flat, rounded

NAN, INF = np.nan, np.inf


def cells(columns):
    table = flat(pd.DataFrame(columns))
    return {column.name: column.cells for column in rounded(table, range(len(table)))}


@pytest.mark.parametrize(
    ("value", "error", "text"),
    [
        (0.123456, 0.0123, "0.123 (0.012)"),
        (0.123456, 0.0996, "0.12 (0.10)"),
        (-0.0004, 0.3, "0.00 (0.30)"),
        (-123456.7, 1234, "−123,500 (1200)"),
        (1.23456e-8, 4.1e-10, "1.235 (0.041)×10⁻⁸"),
        (0.123456, NAN, "0.123"),
        (0.123456, 1e-18, "0.123 (0)"),
        (INF, INF, "∞ (∞)"),
        (NAN, 0.1, "–"),
    ],
)
def test_a_value_is_rounded_to_its_standard_error(value, error, text):
    assert cells({"X": [value], "X s.e.": [error]}) == {"X": [text]}


@pytest.mark.parametrize(("low", "high"), [("X low", "X high"), ("X, from", "X, to")])
def test_an_interval_is_rounded_outwards(low, high):
    ends = {low: [0.559, NAN, 0.01], high: [0.991, NAN, 0.01 + 1e-12]}
    assert cells({"X": [0.9, 1, NAN]} | ends) == {"X": ["0.90 [0.55, 1.00]", "1.00", "0.01000"]}
    assert cells({low: [0.111803], high: [0.111872]}) == {"X": ["[0.1118, 0.1119]"]}


@settings(deadline=None, max_examples=200)
@given(st.lists(st.floats(), min_size=5, max_size=5))
def test_any_numbers_can_be_printed(row):
    (printed,) = cells(pd.DataFrame([row], columns=["t", "X", "X s.e.", "X low", "X high"]))["X"]
    assert printed
    assert "nan" not in printed.lower()


def test_other_columns_keep_what_they_need():
    assert cells(
        {
            "time": [1.7e9 + 0.25, 1.7e9 + 0.5],
            "n": [1000.0, 123456.0],
            "year": pd.array([2024, None], "Int64"),
            "setting": [0.5, 2],
            "error": [0.123456, 0.1],
            "holds": [True, False],
            "lone s.e.": [1.23456e-7, 0],
        }
    ) == {
        "time": ["1,700,000,000", "1,700,000,001"],
        "n": ["1,000", "123,456"],
        "year": ["2024", "–"],
        "setting": ["0.5", "2"],
        "error": ["0.123", "0.100"],
        "holds": ["yes", "no"],
        "lone s.e.": ["1.23×10⁻⁷", "0"],
    }


def test_a_pivoted_table_keeps_its_index_and_all_of_its_heading():
    long = pd.DataFrame({"method": ["a", "a"], "n": [10, 20], "error": [0.5, 0.25]})
    wide = long.pivot_table(index="method", columns="n", values=["error"])
    assert cells(wide) == {"method": ["a"], "error 10": ["0.5"], "error 20": ["0.25"]}


def test_a_long_table_says_which_rows_it_shows():
    text = booktabs(pd.DataFrame({"k": range(5000)}), "long", Look())
    assert "Only 30 of 5,000 rows are shown: the first, then one in 167." in text
    assert re.findall(r"^ +(\d+) \\\\", text, re.M) == [str(k) for k in range(0, 5000, 167)]


def test_a_wide_table_comes_in_parts_that_lose_no_cell():
    table = pd.DataFrame(np.arange(1000, 2200).reshape(60, 20)).add_prefix("column ")
    text = booktabs(table, "wide", Look(width="single"))
    assert set(map(int, re.findall(r"\b\d{4}\b", text))) == set(range(1000, 2200))
    assert text.count("{column 0}") == text.count(r"\begin{table}") > 2
    assert text.count(r"\label") == 1


def test_symbols_are_italic_in_our_headings_and_in_nobody_elses(tmp_path):
    table = pd.DataFrame({"n": [1], "H^(−1,δ)": [2], "who": ["rival x"]})
    dl.save(SimpleNamespace(table=table), tmp_path / "ours.tex")
    dl.save(table, path=tmp_path / "theirs.tex")
    ours, theirs = ((tmp_path / f"{name}.tex").read_text() for name in ("ours", "theirs"))
    assert r"{$n$} & {$H$\textsuperscript{" in ours
    assert "rival x" in ours
    assert "$" not in theirs


def test_the_command_and_save_write_one_table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    main(["render", "testing", "samples=10", "--table", "command.tex", "--table", "full.csv"])
    view = dl.view("testing", samples=10)
    dl.save(view, result := view.run(), "saved.tex", table=True)
    text = Path("saved.tex").read_text()
    assert Path("command.tex").read_text() == text
    assert "1.00 [0.69, 1.00]" in text
    assert "samples=10" in text
    assert pd.read_csv("full.csv").shape == view.table(result).shape


@pytest.mark.parametrize(
    ("source", "name", "options", "cause"),
    [
        (pd.DataFrame(), "t.tex", {}, "no cells"),
        (pd.DataFrame(np.ones((2, 31))), "t.tex", {}, "31 columns"),
        (pd.DataFrame({"note": ["word " * 200]}), "t.tex", {}, "'note' holds text"),
        (pd.DataFrame({"a": [1]}), "t.pdf", {}, "must be one of tex, csv"),
        (pd.DataFrame({"a": [1]}), "t.tex", {"picture": "a"}, "no pictures"),
        (pd.DataFrame({"a": [1]}), "absent/t.tex", {}, "Cannot write"),
        ([1, 2], "t.tex", {}, "or else a DataFrame"),
        (dl.view("windows"), "t.tex", {}, r"save\(view, result, path\)"),
    ],
)
def test_what_cannot_be_printed_is_refused(tmp_path, source, name, options, cause):
    with pytest.raises(dl.InputError, match=cause):
        dl.save(source, tmp_path / name, **options)
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_tables_compile_and_fit_a_two_column_page(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    awkward = ["[1]", "*", "(a)", r"\input{x} 50% a_b & $c$ #", "Рост", "身", "word " * 40]
    tables = [
        pd.DataFrame({text[:30]: awkward for text in awkward}),
        pd.DataFrame(np.random.default_rng(0).normal(size=(100, 30))),
        pd.DataFrame({"W" * 150: [1e-9]}),
    ]
    for k, table in enumerate(tables):
        dl.save(table, f"t{k}.tex")
    for link in ("distances", "kappa", "bounds?n=1000&samples=20"):
        main(["render", link, "--table", f"t{link[:5]}.tex"])
    body = "".join(rf"\input{{{path}}}\clearpage" for path in Path().glob("t*.tex"))
    Path("paper.tex").write_text(
        r"\documentclass[twocolumn]{article}\usepackage{amssymb,booktabs,graphicx}"
        rf"\textwidth175mm\columnsep5mm\textheight230mm\begin{{document}}{body}\end{{document}}"
    )
    command = ["pdflatex", "-interaction=batchmode", "-halt-on-error", "-draftmode", "paper.tex"]
    status = subprocess.run(command, capture_output=True, check=False).returncode
    log = Path("paper.log").read_text("latin-1")
    assert status == 0, log[-1500:]
    assert not re.findall(r"Overfull.*|Missing character.*|Float too large.*", log)
