"""The invented archive that ships with the program."""

from engine.jobs import RunFolder, RunStore
from engine.settings import Settings
from sample_data import ARCHIVE

NAME = "The Selvane Isles, 1908–10 (an invented sample)"


def sample_run(store: RunStore) -> RunFolder:
    """It is fitted in the background the first time, and kept."""
    return store.fitted_once(ARCHIVE, NAME, Settings(perspective="camp"))
