"""The timeline of a fit as it stands, for a page that is watching."""

import time
from collections.abc import Callable
from functools import cached_property
from typing import TypedDict

from engine.analysis.events.preview import StrengthPreview
from engine.capsule.model import CapsuleModel
from engine.corpus.corpus import Corpus
from engine.runs.job_state import Job

_FEWEST_SECONDS_BETWEEN = 0.5
# Drawing takes no more than about a tenth of the fit.
_WORK_TO_DRAWING = 10


class Sketch(TypedDict):
    iteration: int
    starts: list[str]
    strengths: list[float]


class LiveTimeline:
    def __init__(self, job: Job, corpus: Corpus) -> None:
        self._job = job
        self._corpus = corpus
        self._due = 0.0

    @cached_property
    def _preview(self) -> StrengthPreview:
        return StrengthPreview(self._corpus)

    def draw_if_due(self, iteration: int, collect_model: Callable[[], CapsuleModel]) -> None:
        began = time.monotonic()
        if began < self._due:
            return
        model = collect_model()
        strengths = self._preview.strengths(model.decay, model)
        sketch = Sketch(iteration=iteration, starts=self._corpus.starts, strengths=strengths.tolist())
        self._job.leave("timeline", sketch)
        ended = time.monotonic()
        self._due = ended + max(_FEWEST_SECONDS_BETWEEN, _WORK_TO_DRAWING * (ended - began))
