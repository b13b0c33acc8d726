"""Cut the four fonts beside this file from STIX Two, keeping the characters that figures need.

Unpack the npm packages @fontsource/stix-two-text and @fontsource/stix-two-math, install fonttools
and brotli, and run `python cut.py TEXT/files MATH/files`. The outlines must be TrueType's: Chrome
embeds any other kind in a PDF as Type 3, which journals refuse.
"""

import sys
from io import BytesIO
from pathlib import Path

from fontTools.merge import Merger
from fontTools.subset import Options, Subsetter, parse_unicodes
from fontTools.ttLib import TTFont

BASIC = "20-7e,a0-ff,300-30c,391-3c9,3d1,3d5,3f5,2010-2026"
ALPHABETS = f"{BASIC},100-17f,218-21b,386-3ce,400-45f,490-491,1ea0-1ef9,20ac"
SIGNS = (
    "300-30c,2016,2032-2034,2070-208e,2102,2113,2115,211d,2124,2190-2194,21a6,21d2,2200-222b,"
    "223c,2243,2248,2260-2265,226a-226b,2272-2273,2282-2287,22c5,22ef,2308-230b,2605,27e8-27e9"
)


def cut(name, sources, characters):
    parts = []
    for source in sources:
        font = TTFont(source)
        subsetter = Subsetter(
            Options(layout_features=["kern", "mark"], hinting=False, name_IDs=["*"])
        )
        subsetter.options.drop_tables += ["MATH", "STAT"]
        subsetter.populate(unicodes=parse_unicodes(characters))
        subsetter.subset(font)
        font.flavor = None
        font.save(part := BytesIO())
        parts.append(part)
    whole = Merger().merge(parts) if len(parts) > 1 else TTFont(parts[0])
    whole.flavor = "woff2"
    whole.save(Path(__file__).with_name(f"{name}.woff2"))


if __name__ == "__main__":
    text, math = map(Path, sys.argv[1:])
    for name, face, scripts, characters in (
        ("regular", "400-normal", "latin latin-ext greek cyrillic vietnamese", ALPHABETS),
        ("italic", "400-italic", "latin greek", BASIC),
        ("bold", "700-normal", "latin greek", BASIC),
    ):
        files = [text / f"stix-two-text-{script}-{face}.woff2" for script in scripts.split()]
        cut(name, files, characters)
    cut("signs", [math / "stix-two-math-latin-400-normal.woff2"], SIGNS)
