"""From words to the terms that are counted: stop words out, and lemmas in."""

from collections.abc import Container, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from engine.corpus.homonyms import homonym_columns, other_senses
from engine.corpus.matrices import Integers, cell_rows, column_totals, compact, sum_rows
from engine.corpus.phrases import Phrases, find_phrases, in_phrases
from engine.corpus.repeats import fresh_counts, prose_weights
from engine.corpus.stop_words import detect_languages, stop_words_of
from engine.corpus.tokens import Token, TokenStream, tokenise, tokenise_batches
from engine.errors import InputError
from engine.memory import release_memory
from engine.settings import Settings
from engine.threads import cores, in_order

_MAX_TERMS = 100_000
_SAMPLED_WORDS = 10_000_000
_LEMMA_CODES = {"no": "nb", "hr": "hbs"}


class Counted(NamedTuple):
    counts: sparse.csr_array  # text × term
    vocabulary: list[str]
    languages: list[str]
    phrases: Phrases
    fresh_counts: NDArray[np.float32] | None = None  # by cell of `counts`


def count_terms(
    batches: Iterable[pd.Series], messages: int, settings: Settings, time_order: Integers | None = None
) -> Counted:
    """Count the terms of each text. Phrases are found in a few of the batches.

    With `time_order`, which lists the texts from the earliest, their fresh counts are found too.
    """
    parts, samples, words = [], [], list[str]()
    texts, lengths, figures = [], [], []
    senses: list[sparse.csr_array] = []

    def noting_senses(batch: pd.Series) -> pd.Series:
        senses.append(other_senses(batch))
        return batch

    with ThreadPoolExecutor(settings.threads or cores()) as pool:
        for part, stream in in_order(pool, _count, tokenise_batches(map(noting_senses, batches), pool)):
            words = stream.vocabulary
            parts.append(part)
            texts.append(stream.terms)
            lengths.append(np.diff(stream.bounds))
            figures.append(stream.figures)
            samples.append(stream._replace(vocabulary=[]))
            while len(samples) > 2 and sum(len(sample.terms) for sample in samples) > _SAMPLED_WORDS:
                del samples[1::2]
    parts = [sparse.csr_array((p.data, p.indices, p.indptr), (p.shape[0], len(words))) for p in parts]
    frequencies = dict(zip(words, np.sum([column_totals(p)[0] for p in parts], axis=0).tolist(), strict=True))
    languages = [settings.language] if settings.language else detect_languages(frequencies)
    lemmas = languages if settings.lemmas else []
    terms, follows = (np.concatenate([getattr(sample, name) for sample in samples]) for name in ("terms", "follows"))
    sample = lemmatised(TokenStream(terms, np.array([0, len(terms)]), words, follows), lemmas)
    ignored, kept = _as_terms(settings.stop_words, lemmas), frozenset().union(*_as_terms(settings.kept_words, lemmas))
    unwanted = frozenset(terms[0] for terms in ignored if len(terms) == 1)
    homonyms = homonym_columns(words).T
    dates = [part @ homonyms - others for part, others in zip(parts, senses, strict=True)]
    numbers = np.arange(len(words))
    if lemmas:
        numbers = _lemma_numbers(words, lemmas)[0]
        parts = [sum_rows(part.T.tocsr(), numbers, len(sample.vocabulary)).T.tocsr().astype(np.int32) for part in parts]
        words = sample.vocabulary
    if unwanted_phrases := [pd.Index(words).get_indexer(list(terms)) for terms in ignored if len(terms) > 1]:
        for place, (terms, sizes) in enumerate(zip(texts, lengths, strict=True)):
            message_of = np.repeat(np.arange(len(sizes)), sizes)
            outside = ~in_phrases(numbers[terms], message_of, unwanted_phrases)
            texts[place], lengths[place] = terms[outside], np.bincount(message_of[outside], minlength=len(sizes))
            cells = (np.ones(outside.sum(), np.int32), (message_of[outside], numbers[texts[place]]))
            parts[place] = sparse.csr_array(cells, parts[place].shape)
        sample = sample._replace(
            follows=sample.follows & ~in_phrases(sample.terms, np.zeros(len(sample.terms), int), unwanted_phrases)
        )

    stops = np.array([_among(words, (stop_words_of(language) - kept) | unwanted) for language in languages])
    homonyms = homonym_columns(words).multiply(~_among(words, unwanted)).tocsr()
    for place, part in enumerate(parts):
        # A homonym loses only its uses as a date, so the lemma "march" keeps "marched" too.
        spared = (part @ homonyms.T - dates[place]).maximum(0) @ homonyms
        _drop_stop_words(part, stops)
        parts[place] = part.maximum(spared)
    document_frequency = np.sum([column_totals(part)[1] for part in parts], axis=0)
    # In a small archive an event may be three letters, and a quarter of the archive a handful.
    fewest, most = int(np.clip(messages // 250, 2, 5)), max(messages // 4, min(messages // 2, 25), 2)
    in_range = (document_frequency >= fewest) & (document_frequency <= most)
    wanted = np.flatnonzero(in_range | ((document_frequency > 0) & _among(words, kept))).tolist()
    wanted = sorted(wanted, key=lambda term: (-document_frequency[term], words[term]))[:_MAX_TERMS]
    for place, part in enumerate(parts):
        parts[place] = compact(part[:, wanted].sorted_indices())
    vocabulary = [words[term] for term in wanted]
    phrases = find_phrases(sample, ~np.any(stops, axis=0), set(vocabulary)) if settings.phrases else {}
    del samples, sample
    release_memory()
    counted = Counted(sparse.vstack(parts, format="csr"), vocabulary, languages, phrases)
    del parts
    release_memory()
    if time_order is None or not vocabulary:
        return counted
    columns = np.full(len(words), -1)
    columns[wanted] = np.arange(len(wanted))
    bounds = np.append(0, np.cumsum(np.concatenate(lengths)))
    every_word = np.concatenate(texts)
    del texts
    release_memory()
    fresh = fresh_counts(counted.counts, every_word, bounds, columns[numbers], time_order, settings.threads)
    del every_word
    np.minimum(fresh, counted.counts.data, out=fresh)  # a homonym's dates are among the words
    fresh *= np.repeat(prose_weights(np.concatenate(figures), np.diff(bounds)), np.diff(counted.counts.indptr))
    return counted._replace(fresh_counts=fresh)


def _count(stream: TokenStream) -> tuple[sparse.csr_array, TokenStream]:
    cells = (np.ones(len(stream.terms), np.int32), stream.terms.copy(), stream.bounds.astype(np.int32))
    counts = sparse.csr_array(cells, (len(stream.bounds) - 1, len(stream.vocabulary)))
    counts.sum_duplicates()
    return counts.copy(), stream  # the copy gives back the room that the duplicates took


def terms_in(text: str, known: Container[str], lemmas: Sequence[str] = ()) -> list[Token]:
    """Find the known terms in a text. `lemmas` are the archive's languages, if it was counted by lemma."""
    tokens = (token._replace(term=_lemma(token.term, tuple(lemmas))) if lemmas else token for token in tokenise(text))
    return [token for token in tokens if token.term in known]


def _as_terms(words: Iterable[str], lemmas: Sequence[str]) -> list[list[str]]:
    """Each word or phrase that the user typed, as the archive's words are spelled."""
    return [[_lemma(token.term, tuple(lemmas)) for token in tokenise(word)] for word in words]


def _among(words: list[str], chosen: Container[str]) -> NDArray[np.bool_]:
    return np.array([word in chosen for word in words], bool)


def _drop_stop_words(counts: sparse.csr_array, stops: NDArray[np.bool_]) -> None:
    """Each message loses those of its own language: "war" is grammar in a German letter, but not in an English one."""
    language = np.argmax(counts @ stops.T.astype(np.int32), axis=1)[cell_rows(counts)] if len(stops) > 1 else 0
    counts.data[stops[language, counts.indices]] = 0
    counts.eliminate_zeros()


def lemmatised(stream: TokenStream, languages: Sequence[str]) -> TokenStream:
    """Replace each term by its lemma, if any languages are given."""
    if not languages:
        return stream
    numbers, lemmas = _lemma_numbers(stream.vocabulary, languages)
    return stream._replace(terms=numbers.astype(np.int32)[stream.terms], vocabulary=lemmas)


def _lemma_numbers(words: list[str], languages: Sequence[str]) -> tuple[Integers, list[str]]:
    numbers, lemmas = pd.factorize(np.array([_lemma(word, tuple(languages)) for word in words], object))
    return numbers, list(lemmas)


@lru_cache(maxsize=200_000)
def _lemma(word: str, languages: tuple[str, ...]) -> str:
    """A stop word stays as it is, so that it is still known for one."""
    if not languages or any(word in stop_words_of(language) for language in languages):
        return word
    import simplemma  # slow to import, and off by default

    try:
        return simplemma.lemmatize(word, _LEMMA_CODES.get(languages[0], languages[0])).lower().replace(" ", "")
    except ValueError:
        raise InputError(f"There are no lemmas for the language “{languages[0]}”. Fit without them.") from None
