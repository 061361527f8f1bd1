"""An invented archive of dated messages, and the events planted in it."""

from pathlib import Path

__all__ = ["ARCHIVE", "EVENTS", "FITTED", "TIMELINE"]

ARCHIVE: Path = Path(__file__).with_name("archive.csv")
EVENTS: Path = Path(__file__).with_name("events.csv")
# The fitted run, and its timeline for the first screen. `python -m sample_data.fitting` writes both.
FITTED: Path = Path(__file__).with_name("fitted.capsule.zip")
TIMELINE: Path = Path(__file__).with_name("timeline.csv")
