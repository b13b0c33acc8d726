import re

import numpy as np
import pytest

from densitylab import index
from densitylab.locations import APP_ROOT
from densitylab.views.codec import decode, split_link
from densitylab.views.registry import VIEWS
from densitylab.wasserstein.basis import Basis
from densitylab.wasserstein.empirical import risk_estimate
from densitylab.wasserstein.series import Series

ENTRIES = index.entries()
LINKS = sorted({link for entry in ENTRIES.values() for link in entry.show})

# The first and last number of each kind of statement before the appendices, read off the papers.
NUMBERED = {
    "maillard": {
        "Definition": (1, 5),
        "Assumption": (1, 2),
        "Lemma": (1, 1),
        "Proposition": (1, 6),
        "Theorem": (1, 6),
        "Corollary": (1, 3),
    },
    "deo": {
        "Definition": (1, 4),
        "Lemma": (1, 3),
        "Proposition": (1, 4),
        "Theorem": (1, 9),
        "Remark": (2, 8),
    },
}


def names(query):
    return [term.name for term in index.look_up(query)]


@pytest.mark.parametrize("paper", NUMBERED)
def test_every_numbered_result_has_an_entry_under_a_key_that_links_can_rely_on(paper):
    wanted = {
        f"{paper}-{kind.lower()}-{number}": f"{kind} {number}"
        for kind, (first, last) in NUMBERED[paper].items()
        for number in range(first, last + 1)
    }
    found = index.parts()[paper].entries
    assert {e.key: e.label for e in found if not e.label.startswith("Section")} == wanted
    assert all(entry.formula and entry.terms for entry in found)


def test_no_key_is_used_twice():
    assert len(ENTRIES) == sum(len(part.entries) for part in index.parts().values())


@pytest.mark.parametrize("entry", ENTRIES.values(), ids=lambda entry: entry.key)
def test_an_entry_is_whole(entry):
    assert all((entry.label, entry.title, entry.says, entry.ours))
    assert bool(entry.show) != bool(entry.unseen)
    assert set(entry.see) <= ENTRIES.keys() - {entry.key}
    assert all(entry in index.related(other) for other in index.related(entry))
    assert all(index.glossary()[name].meaning_in(entry.part) for name in entry.terms)
    # In a double-quoted TOML string, the \t of \tau would silently become a tab.
    assert not re.search("[\t\b\f\r]", entry.says + entry.ours + entry.unseen)


@pytest.mark.parametrize("part", ["slips", "asymptotic"])
def test_a_note_is_reached_from_the_result_that_it_concerns(part):
    for note in index.parts()[part].entries:
        assert {ENTRIES[key].part for key in note.see} in ({"maillard"}, {"deo"})


@pytest.mark.parametrize("link", LINKS)
def test_a_link_decodes_with_no_complaint_and_all_its_settings_matter(link):
    address, texts = split_link(link)
    view, complaints = decode(VIEWS[address], texts)
    assert complaints == []
    assert texts.keys() <= view.settings().keys() - view.unused()
    assert (APP_ROOT / "pages" / f"{address}.py").is_file()


@pytest.mark.parametrize("symbol", [*"rmMLnphjqVC", "κ", "β", "δ", "γ", "ψ"])
def test_the_glossary_gives_both_meanings_of_a_shared_symbol(symbol):
    term = next(t for t in index.look_up(symbol) if symbol in (t.symbol or t.name).split(", "))
    assert "" != term.maillard != term.deo != ""


def test_a_search_finds_symbols_names_and_words():
    assert names("") == names("  ") == list(index.glossary())
    assert names("κ")[0] == names(" Kappa ")[0] == "kappa"
    assert names("m") == ["m", "M"]
    assert "Hölder seminorm" in names("holder")
    assert "Wasserstein distance" in names("W₂")
    assert names("polynomials degree") == ["r"]
    assert names("(.*") == []


@pytest.mark.parametrize("d", [1, 2, 3])
def test_the_variance_of_u_has_the_factor_that_the_slip_of_lemma_1_states(d):
    n, runs, rng = 100, 1500, np.random.default_rng(0)
    flat = Series(Basis(wavelet="haar", d=d))
    values = [risk_estimate(rng.random((n, d)), centre=flat, levels=2) for _ in range(runs)]
    printed = 2 / (n * (n - 1)) * (1 + 2.0 ** (d - 4))
    # U is about χ² with at least one degree of freedom, so its sample variance has a relative
    # standard error of at most √(14/runs) < 0.1. Allow three.
    assert np.var(values) / printed == pytest.approx(2**d - 1, rel=0.3)
