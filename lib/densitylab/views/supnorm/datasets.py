"""Real samples, with no known truth: four of the data sets that come with Plotly."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import plotly.data


class Dataset(NamedTuple):
    title: str
    credit: str
    columns: dict[str, str]
    """Three columns with their labels. Dimension d takes the first d."""
    logarithmic: tuple[str, ...] = ()


DATASETS = {
    "gapminder": Dataset(
        "Real data: life expectancy",
        "Gapminder Foundation: 142 countries, every fifth year from 1952 to 2007. Rows of one "
        "country are not independent.",
        {
            "lifeExp": "life expectancy (years)",
            "gdpPercap": "log₁₀ GDP per head",
            "pop": "log₁₀ population",
        },
        ("gdpPercap", "pop"),
    ),
    "tips": Dataset(
        "Real data: tips",
        "Bryant and Smith (1995): one waiter's tables in a restaurant.",
        {"total_bill": "bill ($)", "tip": "tip ($)", "size": "party size"},
    ),
    "iris": Dataset(
        "Real data: iris",
        "Anderson (1935) and Fisher (1936): flowers of three species.",
        {
            "petal_length": "petal length (cm)",
            "petal_width": "petal width (cm)",
            "sepal_length": "sepal length (cm)",
        },
    ),
    "carshare": Dataset(
        "Real data: car share",
        "Plotly's sample data: the availability of shared cars in zones of Montreal over a month.",
        {"centroid_lon": "longitude", "centroid_lat": "latitude", "car_hours": "car hours"},
    ),
}


def load(name: str, d: int) -> pd.DataFrame:
    dataset, frame = DATASETS[name], getattr(plotly.data, name)()
    for column in dataset.logarithmic:
        frame[column] = np.log10(frame[column])
    return frame[list(dataset.columns)[:d]].rename(columns=dataset.columns)
