"""The timeline under any decay, at once: from the counts alone, or with a fit that is still going on."""

from scipy import sparse

from engine.analysis.events.explained import unexplained
from engine.analysis.events.strength import bursts, strength
from engine.analysis.events.witnesses import Witnesses
from engine.capsule.model import CapsuleModel
from engine.corpus.corpus import Corpus
from engine.corpus.matrices import Doubles


class StrengthPreview:
    """Counts once what no decay changes, so keep it between calls. Threads may share it."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._usage = Witnesses(corpus).count(corpus.intervals)

    def evidence(self, decay: Doubles, model: CapsuleModel | None = None) -> sparse.csr_array:
        """Compute the evidence as interval × term. `decay` is f by lag, and is the model's own if there is one."""
        evidence = bursts(self._usage, decay).sorted_indices()
        return evidence if model is None else evidence * unexplained(self._corpus, model, evidence)

    def strengths(self, decay: Doubles, model: CapsuleModel | None = None) -> Doubles:
        """Compute each interval's strength."""
        return strength(self.evidence(decay, model))
