"""The invented archive that ships with the program."""

from engine.jobs import RunFolder, RunStore
from sample_data import ARCHIVE, FITTED


def sample_run(store: RunStore) -> RunFolder:
    """It ships fitted, since a new install's first fit must wait for the kernels to compile."""
    return store.sample(ARCHIVE, FITTED)
