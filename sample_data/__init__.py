"""An invented archive of dated messages, and the events planted in it."""

from pathlib import Path

__all__ = ["ARCHIVE", "EVENTS", "TIMELINE"]

ARCHIVE: Path = Path(__file__).with_name("archive.csv")
EVENTS: Path = Path(__file__).with_name("events.csv")
# What the default fit finds, for the first screen. `python -m sample_data.timeline` writes it.
TIMELINE: Path = Path(__file__).with_name("timeline.csv")
