"""Write timeline.csv, the sample's timeline as the first screen shows it before anything is fitted."""

import pandas as pd

import engine
from sample_data import ARCHIVE, TIMELINE


def timeline_of(run: engine.Run) -> pd.DataFrame:
    peaks = run.table("episodes").query("stands_out").drop_duplicates("peak").set_index("peak")["terms"]
    events = run.table("events")[["start", "strength"]].round(1)
    return events.assign(label=events["start"].map(peaks.str.split(";").str[:2].str.join(", ")).fillna(""))


if __name__ == "__main__":
    timeline_of(engine.fit(ARCHIVE, engine.Settings(hierarchy=False))).to_csv(TIMELINE, index=False)
