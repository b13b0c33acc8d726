"""The dashboard's pages, as the menu and the front page list them."""

from typing import NamedTuple


class Entry(NamedTuple):
    address: str
    name: str
    icon: str
    """The name of a Material symbol."""
    question: str

    @property
    def script(self) -> str:
        return f"pages/{self.address}.py"


SUP_NORM = (
    Entry("kappa", "κ curves", "crop_free", "How much of a peak can boxes see?"),
    Entry("partition", "Partitions", "grid_on", "Which cells do the data choose?"),
    Entry(
        "estimator", "Estimate and truth", "show_chart", "How large is the worst error, and why?"
    ),
)
WASSERSTEIN = (
    Entry("windows", "Adaptation windows", "open_in_full", "When can a confidence set adapt?"),
)

SECTIONS = {
    "Sup-norm estimation": SUP_NORM,
    "Wasserstein confidence sets": WASSERSTEIN,
}
