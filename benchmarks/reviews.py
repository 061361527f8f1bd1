"""The SPRITE poster's experiments, on a CSV file of tokenised `text` with a centred `rating`.

python -m benchmarks.reviews REVIEWS table|sizes|sides|long|speed
"""

import argparse
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from benchmarks.tables import print_table
from engine.progress import Progress, ProgressCallback
from engine.settings import SPRITE_MODELS, SpriteModel
from engine.sprite.documents import Documents
from engine.sprite.family import MODELS, Shape, lda
from engine.sprite.fitting import SpriteFit, fit_sprite, infer
from engine.sprite.parameters import Array
from engine.sprite.scoring import coherence, perplexity, prediction_error
from engine.sprite.structure import Structure
from engine.threads import thread_pool

Declaration = Callable[[Shape], Structure]
_POSTER_MODELS: tuple[SpriteModel, ...] = ("lda", "hierarchy", "perspective", "full")


class Trial(NamedTuple):
    topics: int = 20
    parents: int = 5
    iterations: int = 500
    seed: int = 0


class Reviews:
    def __init__(self, file: Path) -> None:
        table = pd.read_csv(file, keep_default_na=False)
        self.words = table["text"].str.split()
        terms, vocabulary = pd.factorize(self.words.explode().dropna())
        bounds = np.cumsum([0, *self.words.str.len()])
        self.documents = Documents(terms.astype(np.uint32), bounds, len(vocabulary))
        self.ratings: Array = table[["rating"]].to_numpy()

    def fit(
        self,
        model: Declaration,
        documents: Documents,
        trial: Trial,
        on_progress: ProgressCallback | None = None,
        threads: int | None = None,
    ) -> SpriteFit:
        rng = np.random.default_rng(trial.seed)
        ratings = self.ratings[: len(documents)]
        shape = Shape(len(documents), documents.vocabulary_size, trial.topics, trial.parents, ratings, rng)
        with thread_pool(threads) as pool:
            return fit_sprite(documents, model(shape), rng, trial.iterations, on_progress, run=pool.map)

    def completion(self, model: Declaration, trial: Trial) -> tuple[float, float, float, float]:
        """Perplexity of the odd tokens from a fit to the even ones, coherence, and the mean ΣA and ΣB."""
        even, odd = self.documents.even_and_odd()
        fit = self.fit(model, even, trial)
        masses = float(fit.priors.documents.sum(axis=1).mean()), float(fit.priors.terms.sum(axis=0).mean())
        return perplexity(fit.document_topics, fit.topic_terms, odd), coherence(fit, self.documents), *masses

    def prediction(self, model: Declaration, trial: Trial) -> float:
        """The error on the last quarter of the reviews, which the fit has not seen."""
        every, seen = self.documents, 3 * len(self.documents) // 4
        cut = every.bounds[seen]
        fit = self.fit(model, Documents(every.terms[:cut], every.bounds[: seen + 1], every.vocabulary_size), trial)
        unseen = Documents(every.terms[cut:], every.bounds[seen:] - cut, every.vocabulary_size)
        return prediction_error(infer(fit, unseen, np.random.default_rng(trial.seed)), self.ratings[seen:, 0])


def table(reviews: Reviews, seeds: int) -> None:
    rows = []
    for name in [*_POSTER_MODELS, *(name for name in SPRITE_MODELS if name not in _POSTER_MODELS)]:
        trials = [Trial(seed=seed) for seed in range(seeds if name in _POSTER_MODELS else 1)]
        scores = [(*reviews.completion(MODELS[name], t)[:2], reviews.prediction(MODELS[name], t)) for t in trials]
        mean = np.mean(scores, axis=0)
        rows.append([f"`{name}`", round(mean[0]), mean[2], round(mean[1])])
    print_table(["Model", "Perplexity", "Prediction error", "Coherence"], rows)


def sizes(reviews: Reviews, _seeds: int) -> None:
    rows = []
    for topics in (10, 20, 50):
        trials = [(lda, Trial(topics)), *((MODELS["full"], Trial(topics, parents)) for parents in (2, 5, 10))]
        rows.append([topics, *(round(reviews.completion(*trial)[0]) for trial in trials)])
    print_table(["K", "LDA", "Full, C = 2", "Full, C = 5", "Full, C = 10"], rows)


def sides(reviews: Reviews, seeds: int) -> None:
    def only(side: str) -> Declaration:
        def declare(shape: Shape) -> Structure:
            model = MODELS["full"](shape)
            del (model.document_blocks if side == "topics" else model.term_blocks)[1:]
            return model

        return declare

    rows = []
    for side in ("topics", "documents"):
        mean = np.mean([reviews.completion(only(side), Trial(seed=seed)) for seed in range(seeds)], axis=0)
        rows.append([f"{side} only", round(mean[0]), round(mean[1])])
    print_table(["Structured priors on", "Perplexity", "Coherence"], rows)


def long(reviews: Reviews, _seeds: int) -> None:
    rows = [[name, *reviews.completion(MODELS[name], Trial(iterations=5000))] for name in _POSTER_MODELS[::3]]
    print_table(["5,000 iterations", "Perplexity", "Coherence", "Mean ΣA", "Mean ΣB"], rows)


def speed(reviews: Reviews, _seeds: int) -> None:
    rows = [[threads, *_iteration_seconds(reviews, threads)] for threads in (1, 2)]
    print_table(["Threads", "Full model, seconds", "tomotopy's LDA, seconds", "Ratio"], rows)


def _iteration_seconds(reviews: Reviews, threads: int) -> tuple[float, float, float]:
    """Turn about, so that both meet the same state of the machine."""
    import tomotopy

    peer = tomotopy.LDAModel(k=20, seed=0)
    for words in reviews.words:
        peer.add_doc(words)
    peer.train(260, workers=threads)
    ours, theirs = [], []

    def take_turns(progress: Progress) -> bool:
        if progress.iteration > 260:
            ours.append(progress.seconds)
        if progress.iteration > 260 and progress.iteration % 10 == 0:
            began = time.perf_counter()
            peer.train(10, workers=threads)
            theirs.append((time.perf_counter() - began) / 10)
        return progress.iteration == 400

    reviews.fit(MODELS["full"], reviews.documents, Trial(), take_turns, threads)
    own, peers = float(np.mean(ours)), float(np.mean(theirs))
    return own, peers, own / peers


def main() -> None:
    parts = {part.__name__: part for part in (table, sizes, sides, long, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reviews", type=Path)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()
    parts[options.part](Reviews(options.reviews), options.seeds)


if __name__ == "__main__":
    main()
