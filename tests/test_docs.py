"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from densitylab.cli import main
from densitylab.export.chrome import has_chrome

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(page, language="python"):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def name(page):
    return page.name


def run_examples(page):
    variables = {}
    for example in examples(page):
        exec(compile(example, page.name, "exec"), variables)
    return variables


# The example in hosting.md needs Dask, which is not a dependency. The referee's has its own test.
@pytest.mark.parametrize(
    "page", [p for p in PAGES if examples(p) and p.stem not in ("hosting", "refereeing")], ids=name
)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert len(run_examples(page)) > 1


@pytest.mark.skipif(not (has_chrome() and shutil.which("pdflatex")), reason="needs Chrome and TeX")
def test_the_referee_gets_a_report_from_python_and_from_the_command(forgetting_rivals):
    page, files = ROOT / "docs" / "refereeing.md", [Path("check.tex"), Path("errors.tex")]
    run_examples(page)
    figure, table = written = [file.read_text("utf-8") for file in files]
    assert "(b) Error against sample size" in figure
    assert re.search(r"their KDE.* 1\.\d+.*\(0\.0\d+\)", table)

    Path("theirs.py").write_text(examples(page)[0].partition("view =")[0], "utf-8")
    for file in (*files, Path("check.pdf")):
        file.unlink()
    main(shlex.split(examples(page, "sh")[0].replace("\\\n", ""))[1:])
    assert [file.read_text("utf-8") for file in files] == written

    Path("report.tex").write_text(examples(page, "latex")[0], "utf-8")
    for _ in range(2):
        subprocess.run(["pdflatex", "-interaction=batchmode", "report.tex"], check=True)
    log = Path("report.log").read_text("latin-1")
    assert not re.findall("Overfull.*|Missing character.*|Float too large.*|undefined.*", log)


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_between_pages_are_whole(page):
    targets = re.findall(r"\]\(([\w./-]+\.(?:md|png|ipynb))", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_ci_runs_the_test_command_of_the_readme():
    (command,) = re.findall(r"^.*bin/pytest$", PAGES[0].read_text(encoding="utf-8"), re.M)
    assert command in (ROOT / ".ci" / "run").read_text(encoding="utf-8")
