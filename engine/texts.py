"""The public API for texts that have no dates or authors (docs/python.md)."""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from engine.analysis.topics.hierarchy_tables import tree_tables
from engine.corpus.covariates import from_columns
from engine.corpus.perspective import from_column
from engine.corpus.tokens import tokenise_all
from engine.corpus.vocabulary import Counted, count_terms, lemmatised
from engine.errors import InputError
from engine.progress import ProgressCallback
from engine.runs.schema import EXPORTED_HIERARCHY_TABLES
from engine.settings import Settings
from engine.sprite.documents import Documents
from engine.sprite.fitting import infer
from engine.sprite.hierarchy import Hierarchy, fit_hierarchy
from engine.sprite.scoring import coherence, perplexity, prediction_error
from engine.workbench.exports.tables import promised_columns


class TopicModel:
    """A SPRITE model, from `fit_topics`."""

    def __init__(
        self, hierarchy: Hierarchy, counted: Counted, poles: tuple[str, str] | None, settings: Settings
    ) -> None:
        self._hierarchy = hierarchy
        self._vocabulary = pd.Index(counted.vocabulary)
        self._seed = settings.seed
        self._lemmas = counted.languages if settings.lemmas else []
        self._tables = tree_tables(hierarchy, counted.vocabulary, counted.phrases, poles)

    def table(self, name: str) -> pd.DataFrame:
        """The table "hierarchy", "parents", "sides" or "effects", as a run exports them."""
        if name not in EXPORTED_HIERARCHY_TABLES:
            raise InputError(f"There is no table {name!r}. Choose from {', '.join(EXPORTED_HIERARCHY_TABLES)}.")
        return promised_columns(self._tables[name], name).copy()

    def infer(self, texts: Iterable[str]) -> pd.DataFrame:
        """Each text's share of each topic, from its words alone. The columns are the topics' numbers."""
        shares = self._infer(self._documents(texts))[:, self._hierarchy.order]
        return pd.DataFrame(shares, columns=self._tables["hierarchy"]["topic"])

    def score(self, texts: Iterable[str], perspective: Iterable[float] | None = None) -> dict[str, float]:
        """On unseen texts: "perplexity" of the odd words given the even, "coherence" and "prediction_error"."""
        documents = self._documents(texts)
        fit = self._hierarchy.fit
        even, odd = documents.even_and_odd()
        if not len(odd.terms):
            raise InputError("No text has two words that the model knows. Give longer texts.")
        scores = {
            "perplexity": perplexity(self._infer(even), fit.topic_terms, odd),
            "coherence": coherence(fit, documents),
        }
        if perspective is not None:
            values = pd.to_numeric(_one_for_each(perspective, len(documents)), errors="coerce").to_numpy(float)
            if (known := np.isfinite(values)).sum() < 2:
                raise InputError("To score a prediction, give the perspective as numbers.")
            scores["prediction_error"] = prediction_error(self._infer(documents)[known], values[known])
        return scores

    def _infer(self, documents: Documents) -> np.ndarray:
        return infer(self._hierarchy.fit, documents, np.random.default_rng(self._seed))

    def _documents(self, texts: Iterable[str]) -> Documents:
        terms, bounds, words, *_ = lemmatised(tokenise_all(_as_series(texts)), self._lemmas)
        known = self._vocabulary.get_indexer(words)[terms]
        return Documents(known.astype(np.uint32), bounds, len(self._vocabulary)).keeping(known >= 0)


def fit_topics(
    texts: Iterable[str],
    settings: Settings | None = None,
    *,
    perspective: Iterable[object] | None = None,
    covariates: pd.DataFrame | Mapping[str, Iterable[object]] | None = None,
    on_progress: ProgressCallback | None = None,
) -> TopicModel:
    """Fit `settings.sprite_model`. `perspective` has a number, or one of two values, for each text.

    `covariates` has columns of numbers or of categories, with a row for each text.
    """
    settings = settings or Settings()
    series = _as_series(texts)
    if settings.perspective is not None or settings.sides is not None:
        raise InputError("Plain texts have no columns or senders. Pass the values themselves as `perspective`.")
    if settings.covariates or not isinstance(covariates, pd.DataFrame | Mapping | None):
        raise InputError("Pass the columns themselves as `covariates`, in a table or a dictionary.")
    counted = count_terms([series], len(series), settings)
    if not counted.vocabulary:
        raise InputError("The texts leave an empty vocabulary: no telling word occurs in several. Add texts.")
    chosen = None if perspective is None else from_column("perspective", _one_for_each(perspective, len(series)))
    columns = {} if covariates is None else covariates
    features = from_columns(
        {str(name): _one_for_each(cells, len(series), f"column “{name}”") for name, cells in columns.items()}
    )
    settings.require_perspective(chosen is not None, features is not None)
    hierarchy = fit_hierarchy(counted.counts, chosen, settings, on_progress, features, counted.fresh_counts)
    return TopicModel(hierarchy, counted, chosen.poles if chosen else None, settings)


def _as_series(texts: Iterable[str]) -> pd.Series:
    if isinstance(texts, pd.DataFrame):  # going through it would give its headings
        if texts.shape[1] != 1:
            raise InputError('A table of several columns was given. Pass its column of texts, as in table["text"].')
        texts = texts.iloc[:, 0]
    series = pd.Series([texts] if isinstance(texts, str) else list(texts), dtype="str").fillna("")
    if series.empty:
        raise InputError("No texts were given. Pass a list or a column of them.")
    return series


def _one_for_each(values: Iterable[object], count: int, what: str = "perspective") -> pd.Series:
    series = pd.Series(list(values))
    if len(series) != count:
        raise InputError(f"The {what} has {len(series):,} values for {count:,} texts. Give one for each.")
    return series
