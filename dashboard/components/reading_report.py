"""The rows that a reading or a fit left out."""

import pandas as pd
import streamlit as st

from dashboard.components import widgets
from dashboard.markup import row, table
from dashboard.wording import plural

_LISTED_ROWS = 20


def show_left_out(left_out: pd.DataFrame, key: str = "left-out", *, open_if_few: bool = True) -> None:
    if left_out.empty:
        return
    with st.expander(f"{plural(len(left_out), 'row')} left out", expanded=open_if_few and len(left_out) <= 5, key=key):
        listed = left_out.head(_LISTED_ROWS)[["file", "row", "reason"]].itertuples(index=False)
        widgets.text(table(["File", "Row", "Why"], (row(file, own or "", why) for file, own, why in listed)))
        if len(left_out) > _LISTED_ROWS:
            st.caption(f"These are the first {_LISTED_ROWS} of {len(left_out):,}.")
        widgets.download("Download the whole list", left_out, "left_out.csv")
