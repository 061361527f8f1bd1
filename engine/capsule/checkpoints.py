"""Save a fit's whole state now and then, so that an interrupted or stopped fit goes on to the same result."""

import json
import time
import zipfile
from pathlib import Path

import numpy as np

from engine.capsule.posterior import Posterior
from engine.files import atomic
from engine.progress import Progress

_SECONDS_BETWEEN = 30.0
# However slow the disk, saving takes no more than about a twentieth of the fit.
_WORK_TO_SAVING = 20


class Checkpoint:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._due = time.monotonic() + _SECONDS_BETWEEN

    def is_due(self) -> bool:
        return time.monotonic() >= self._due

    def save(self, posterior: Posterior, steps: list[Progress]) -> None:
        """Write the parameters, and the steps that led to them."""
        began = time.monotonic()
        with atomic(self._path) as draft, zipfile.ZipFile(draft, "w") as members:
            members.writestr("steps.json", json.dumps(steps))
            for name, array in posterior.state():
                with members.open(f"{name}.npy", "w", force_zip64=True) as member:
                    np.save(member, array)
        ended = time.monotonic()
        self._due = ended + max(_SECONDS_BETWEEN, _WORK_TO_SAVING * (ended - began))

    def restore(self, posterior: Posterior) -> list[Progress]:
        """Load the saved parameters, if there are any, and return the steps that led to them."""
        if not zipfile.is_zipfile(self._path):  # with one that was cut short, starting again gives the same fit
            return []
        with np.load(self._path) as saved:
            posterior.restore(saved)
            return [Progress(*step) for step in json.loads(saved["steps.json"])]
