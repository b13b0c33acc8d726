import streamlit as st

from densitylab import index
from densitylab.ui.index import (
    CITE,
    GLOSSARY,
    choose_part,
    chosen,
    heading,
    show_citations,
    show_glossary,
    show_part,
)

st.html(index.FOLDER / "page.css")
top = st.container()
with st.container():  # one slot, with or without a notice
    key = chosen()
    choose_part(key)
with top:
    heading(key)
if key == GLOSSARY:
    show_glossary()
elif key == CITE:
    show_citations()
else:
    entry = index.entries()[key]
    show_part(index.parts()[entry.part], entry)
