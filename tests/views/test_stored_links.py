"""Links that people have saved. Every release must open them whole: add lines, never edit one."""

import io
from dataclasses import replace

import pytest

from densitylab.samples.table import read_table
from densitylab.views.codec import decode, split_link
from densitylab.views.data import Data
from densitylab.views.registry import VIEWS

SAMPLED = {"degree": 1, "constants": "calibrated"}

VERSION_1 = {
    "kappa?v=1&d=2&degree=2&u=0.1&total=yes&position=0": (
        {"d": 2, "degree": 2, "u": 0.1, "total": True, "position": 0}
    ),
    "partition?v=1&d=2&density=lacunary&smoothness=0.5,2&n=2000&seed=4&degree=1"
    "&constants=calibrated&penalty=1&position=0.45&levels=1,2": (
        SAMPLED
        | {"d": 2, "density": "lacunary", "smoothness": (0.5, 2), "n": 2000, "seed": 4}
        | {"penalty": 1, "position": 0.45, "levels": (1, 2)}
    ),
    "partition?v=1&d=1&density=iris&smoothness=0.5&n=10000&seed=0&degree=0"
    "&constants=paper&penalty=1&position=0.45&levels=": (
        {"d": 1, "density": "iris", "smoothness": (0.5,), "n": 10000, "seed": 0, "degree": 0}
        | {"constants": "paper", "penalty": 1, "position": 0.45, "levels": ()}
    ),
    "estimator?v=1&d=2&density=cusp&smoothness=0.5%2C2&n=10000&seed=0&degree=1"
    "&constants=calibrated&penalty=1e-05&style=surface&through_worst=no&section=0.25"
    "&position=0.5": (
        SAMPLED
        | {"d": 2, "density": "cusp", "smoothness": (0.5, 2), "n": 10000, "seed": 0}
        | {"penalty": 1e-5, "style": "surface", "through_worst": False}
        | {"section": 0.25, "position": 0.5}
    ),
    "windows?v=1&d=8&smoothness=2&s=3&p=2&t=0.5&loss=wasserstein": (
        {"d": 8, "smoothness": 2, "s": 3, "p": 2, "t": 0.5, "loss": "wasserstein"}
    ),
    "duel?v=1&d=1&density=cusp&smoothness=1&n=2000&seed=0&degree=2&constants=calibrated"
    "&penalty=1&p=0&q=2&bend=0&place=0.3&step=witness": (
        {"d": 1, "density": "cusp", "smoothness": (1.0,), "n": 2000}
        | {"seed": 0, "degree": 2, "constants": "calibrated", "penalty": 1.0}
        | {"p": 0, "q": 2, "bend": 0.0, "place": 0.3}
        | {"step": "witness"}
    ),
    "duel?v=1&candidates=formulas&p_formula=1%2Bx&q_formula=2+-+x&step=count": (
        {"candidates": "formulas", "p_formula": "1+x", "q_formula": "2 - x", "step": "count"}
    ),
    "duel?v=1&candidates=normals&outliers=0.1&scatter=0.5": (
        {"candidates": "normals", "outliers": 0.1, "scatter": 0.5}
    ),
    "rates?v=1&study=n&d=1&density=lacunary&smoothness=0.5&seed=0&degree=1"
    "&constants=calibrated&first=3&last=10&doublings=10&samples=10": (
        {"study": "n", "d": 1, "density": "lacunary", "smoothness": (0.5,)}
        | {"seed": 0, "degree": 1, "constants": "calibrated", "first": 3}
        | {"last": 10, "doublings": 10, "samples": 10}
    ),
    "bounds?v=1&d=1&density=cusp&smoothness=1&n=10000&seed=0&contamination=0.05&level=4"
    "&degree=1&x=3&samples=100": (
        {"d": 1, "density": "cusp", "smoothness": (1.0,), "n": 10000}
        | {"seed": 0, "contamination": 0.05, "level": 4, "degree": 1}
        | {"x": 3.0, "samples": 100}
    ),
    "compare?v=1&d=1&density=half-normal&smoothness=1&n=10000&seed=0&rival=best": (
        {"d": 1, "density": "half-normal", "smoothness": (1.0,), "n": 10000}
        | {"seed": 0, "rival": "best"}
    ),
    "distances?v=1&d=1&pair=bump&shift=0.3&width=0.1&frequency=4&p=1&wavelet=db4&delta=0.75": (
        {"d": 1, "pair": "bump", "shift": 0.3, "width": 0.1}
        | {"frequency": 4, "p": 1, "wavelet": "db4", "delta": 0.75}
    ),
    "confidence?v=1&d=1&smoothness=1&n=50000&seed=0&wavelet=db4&radius=honest&r=0.5&B=1.3"
    "&M=3.25&alpha=0.05&delta=0.75&threshold=calibrated&density=cascade&m=0.05&show=edge": (
        {"d": 1, "smoothness": 1.0, "n": 50000, "seed": 0}
        | {"wavelet": "db4", "radius": "honest", "r": 0.5, "B": 1.3}
        | {"M": 3.25, "alpha": 0.05, "delta": 0.75, "threshold": "calibrated"}
        | {"density": "cascade", "m": 0.05, "show": "edge"}
    ),
    "coverage?v=1&d=3&smoothness=2&n=100000&seed=0&wavelet=haar&radius=sharp&r=0.5&B=1.3"
    "&M=3.25&alpha=0.05&delta=0.75&threshold=calibrated&study=repeats&samples=100": (
        {"d": 3, "smoothness": 2.0, "n": 100000, "seed": 0}
        | {"wavelet": "haar", "radius": "sharp", "r": 0.5, "B": 1.3}
        | {"M": 3.25, "alpha": 0.05, "delta": 0.75, "threshold": "calibrated"}
        | {"study": "repeats", "samples": 100}
    ),
    "testing?v=1&d=8&smoothness=8&n=2000&seed=0&signal=1&r=0.5&level=1&samples=200&alpha=0.05": (
        {"d": 8, "smoothness": 8.0, "n": 2000, "seed": 0}
        | {"signal": 1.0, "r": 0.5, "level": 1, "samples": 200}
        | {"alpha": 0.05}
    ),
    "testing?v=1&study=adapt&d=5&n=20000&radius=sharp&per_height=8": (
        {"study": "adapt", "d": 5, "n": 20000, "radius": "sharp", "per_height": 8}
    ),
    "unbounded?v=1&d=1&n=20000&seed=0&density=normal&half_width=3.5&radius=sharp&alpha=0.05"
    "&constant=1": (
        {"d": 1, "n": 20000, "seed": 0, "density": "normal"}
        | {"half_width": 3.5, "radius": "sharp", "alpha": 0.05, "constant": 1.0}
    ),
    "data?v=1&file=e51e&x=Wind+%26+rain&y=b&z=&period=no&x_support=-1,2.5&y_support=&z_support="
    "&degree=2&position=0.5&confidence=yes&r=1&B=2&M=3&alpha=0.1&radius=sharp&split=7": (
        {"file": "e51e", "x": "Wind & rain", "y": "b", "z": "", "period": "no"}
        | {"x_support": (-1, 2.5), "y_support": (), "z_support": (), "degree": 2, "position": 0.5}
        | {"confidence": True, "r": 1, "B": 2, "M": 3, "alpha": 0.1, "radius": "sharp", "split": 7}
    ),
    "estimator?v=1&smoothness=2&method=averaged&pin=smoothness:0.5+n:2000"
    "&pin_as=beside&earlier=3": (
        {"smoothness": (2,), "method": "averaged", "pin": "smoothness:0.5 n:2000"}
        | {"pin_as": "beside", "earlier": 3}
    ),
    "partition?v=1&d=1&pin=d%3A2%20smoothness%3A0.5%2C2%20levels%3A&pin_as=overlaid&earlier=1": (
        {"d": 1, "pin": "d:2 smoothness:0.5,2 levels:", "pin_as": "overlaid", "earlier": 1}
    ),
    "duel?v=1&step=count&on_witness=no&window=0.4&pin=": (
        {"step": "count", "on_witness": False, "window": 0.4, "pin": ""}
    ),
}


@pytest.mark.parametrize("version", ["v=1&", ""])
@pytest.mark.parametrize("link", VERSION_1, ids=lambda link: link[:24])
def test_a_version_1_link_opens_whole_with_or_without_its_version(link, version):
    address, texts = split_link("http://localhost:8501/" + link.replace("v=1&", version))
    view, complaints = decode((VIEWS | {"data": Data})[address], texts)
    assert complaints == []
    assert {name: getattr(view, name) for name in texts if name != "v"} == VERSION_1[link]


def test_a_link_from_a_later_release_says_so():
    (complaint,) = decode(VIEWS["kappa"], {"v": "2"})[1]
    assert "needs a newer densitylab" in complaint


def test_a_link_finds_a_column_whose_accents_it_could_not_spell():
    table = read_table(io.BytesIO("a;Größe\n1;171\n5;168\n2;176.5".encode("cp1252")))
    view = decode(Data, split_link(f"data?v=1&file={table.digest}&x=Gr%EF%BF%BD%EF%BF%BDe")[1])[0]
    assert replace(view, upload=table).run().fits.columns == ("Größe",)
