"""Where the senders are, in an archive that has columns of latitude and longitude."""

import pandas as pd

from engine.archive.headings import plain

_ENDINGS = {"latitude": ("latitude", "lat"), "longitude": ("longitude", "lon", "lng", "long")}


def coordinate_columns(names: list[str]) -> list[str]:
    """Find the columns of latitude and longitude, or neither."""
    found = [next((name for name in names if plain(name).split()[-1] in ends), "") for ends in _ENDINGS.values()]
    return found if all(found) else []


def sender_places(cells: pd.DataFrame) -> pd.DataFrame:
    """Tabulate each `sender`, its commonest place and its `messages`, from each message's sender and coordinates."""
    places = cells.set_axis(["sender", *_ENDINGS], axis=1).value_counts().rename("messages").reset_index()
    for axis in _ENDINGS:
        places[axis] = pd.to_numeric(places[axis].str.replace(",", "."), errors="coerce")
    places["messages"] = places.groupby("sender")["messages"].transform("sum")
    valid = (places["latitude"].abs() <= 90) & (places["longitude"].abs() <= 180) & (places["sender"] != "")
    return places[valid].drop_duplicates("sender", ignore_index=True)
