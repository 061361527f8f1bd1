"""The timeline of a fit as it stands, for a page that is watching."""

import time
from collections.abc import Callable
from typing import TypedDict

from engine.analysis.events.preview import StrengthPreview
from engine.capsule.model import CapsuleModel
from engine.corpus.corpus import Corpus
from engine.corpus.matrices import Doubles
from engine.runs.job_state import Job

_FEWEST_SECONDS_BETWEEN = 0.5
# Drawing takes no more than about a tenth of the fit.
_WORK_TO_DRAWING = 10


class Sketch(TypedDict):
    iteration: int  # 0 before the fit, when the strengths are from the counts alone
    starts: list[str]
    strengths: list[float]


class LiveTimeline:
    def __init__(self, job: Job, corpus: Corpus) -> None:
        self._job = job
        self._starts = corpus.starts
        self._preview = StrengthPreview(corpus)
        self._due = 0.0

    def draw(self, iteration: int, decay: Doubles, model: CapsuleModel | None = None) -> None:
        strengths = self._preview.strengths(decay, model)
        self._job.leave("timeline", Sketch(iteration=iteration, starts=self._starts, strengths=strengths.tolist()))

    def draw_if_due(self, iteration: int, collect_model: Callable[[], CapsuleModel]) -> None:
        began = time.monotonic()
        if began < self._due:
            return
        model = collect_model()
        self.draw(iteration, model.decay, model)
        ended = time.monotonic()
        self._due = ended + max(_FEWEST_SECONDS_BETWEEN, _WORK_TO_DRAWING * (ended - began))
