"""From words to the terms that are counted: stop words out, and lemmas in."""

from collections.abc import Callable, Container, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from engine.corpus.homonyms import homonym_columns, other_senses
from engine.corpus.matrices import Integers, cell_rows, column_totals, compact, sum_rows
from engine.corpus.phrases import Phrases, find_phrases, in_phrases
from engine.corpus.repeats import fresh_counts, prose_weights
from engine.corpus.stop_words import detect_languages, message_languages, stop_words_of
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


@dataclass
class _Batch:
    """Some of the texts. Its steps replace one batch's arrays at a time, so that memory never holds two of each."""

    counts: sparse.csr_array  # text × word
    words: NDArray[np.int32]  # the texts' words in order, end to end
    lengths: Integers  # by text
    figures: Integers  # by text: how many numbers it has
    other_senses: sparse.csr_array  # text × homonym: the uses that name no date


def count_terms(
    texts: Iterable[pd.Series], messages: int, settings: Settings, time_order: Integers | None = None
) -> Counted:
    """Count the terms of each text. They come in batches, and phrases are found in a few of those.

    With `time_order`, which lists the texts from the earliest, their fresh counts are found too.
    """
    batches, sample = _tokenised(texts, settings.threads)
    written = sample.vocabulary
    uses = np.sum([column_totals(batch.counts).uses for batch in batches], axis=0)
    frequencies = dict(zip(written, uses.tolist(), strict=True))
    languages = [settings.language] if settings.language else detect_languages(frequencies)
    lemmas = languages if settings.lemmas else []
    ignored = _as_terms(settings.stop_words, lemmas)
    kept = frozenset().union(*_as_terms(settings.kept_words, lemmas))
    homonyms = homonym_columns(written).T
    dates = [batch.counts @ homonyms - batch.other_senses for batch in batches]  # text × homonym

    sample = lemmatised(sample, lemmas)
    words = sample.vocabulary
    numbers = np.arange(len(written))  # each written word's place in `words`
    if lemmas:
        numbers, _ = _lemma_numbers(written, lemmas)
        for batch in batches:
            batch.counts = sum_rows(batch.counts.T.tocsr(), numbers, len(words)).T.tocsr().astype(np.int32)

    if unwanted_phrases := [pd.Index(words).get_indexer(terms) for terms in ignored if len(terms) > 1]:
        for batch in batches:
            _drop_phrases(batch, numbers, unwanted_phrases)
        inside = in_phrases(sample.terms, np.zeros(len(sample.terms), int), unwanted_phrases)
        sample = sample._replace(follows=sample.follows & ~inside)

    unwanted = frozenset(terms[0] for terms in ignored if len(terms) == 1)
    stops = cache(lambda language: _among(words, (stop_words_of(language) - kept) | unwanted))
    word_index = pd.Index(words, dtype=object)
    homonyms = homonym_columns(words).multiply(~_among(words, unwanted)).tocsr()
    for batch, as_dates in zip(batches, dates, strict=True):
        # A homonym loses only its uses as a date, so the lemma "march" keeps "marched" too.
        spared = (batch.counts @ homonyms.T - as_dates).maximum(0) @ homonyms
        # Each text loses the stop words of its own language: "war" is grammar in German, but not in English.
        own = settings.language or message_languages(batch.counts, word_index, languages)
        _drop_stop_words(batch.counts, np.broadcast_to(own, len(batch.lengths)), stops)
        batch.counts = batch.counts.maximum(spared)

    wanted = _wanted_terms(batches, words, kept, messages)
    for batch in batches:
        batch.counts = compact(batch.counts[:, wanted].sorted_indices())
    vocabulary = [words[term] for term in wanted]
    content_words = ~np.any([stops(language) for language in languages], axis=0)
    phrases = find_phrases(sample, content_words, set(vocabulary)) if settings.phrases else {}
    del sample
    release_memory()
    counts = sparse.vstack([batch.counts for batch in batches], format="csr")
    for batch in batches:
        del batch.counts
    release_memory()
    if time_order is None or not vocabulary:
        return Counted(counts, vocabulary, languages, phrases)
    columns = np.full(len(words), -1)
    columns[wanted] = np.arange(len(wanted))
    fresh = _fresh_counts(counts, batches, columns[numbers], time_order, settings.threads)
    return Counted(counts, vocabulary, languages, phrases, fresh)


def _tokenised(texts: Iterable[pd.Series], threads: int | None) -> tuple[list[_Batch], TokenStream]:
    """Count every word. The stream is an even sample of the batches, with the vocabulary of them all."""
    batches = []
    samples = []
    words = list[str]()
    senses: list[sparse.csr_array] = []

    def noting_senses(batch: pd.Series) -> pd.Series:
        senses.append(other_senses(batch))
        return batch

    with ThreadPoolExecutor(threads or cores()) as pool:
        for counts, stream in in_order(pool, _count, tokenise_batches(map(noting_senses, texts), pool)):
            words = stream.vocabulary
            batches.append(_Batch(counts, stream.terms, np.diff(stream.bounds), stream.figures, senses.pop(0)))
            samples.append(stream._replace(vocabulary=[]))
            while len(samples) > 2 and sum(len(sample.terms) for sample in samples) > _SAMPLED_WORDS:
                del samples[1::2]
    for batch in batches:  # an early one knew fewer words
        batch.counts.resize(len(batch.lengths), len(words))
    terms = np.concatenate([sample.terms for sample in samples])
    follows = np.concatenate([sample.follows for sample in samples])
    return batches, TokenStream(terms, np.array([0, len(terms)]), words, follows)


def _count(stream: TokenStream) -> tuple[sparse.csr_array, TokenStream]:
    cells = (np.ones(len(stream.terms), np.int32), stream.terms.copy(), stream.bounds.astype(np.int32))
    counts = sparse.csr_array(cells, (len(stream.bounds) - 1, len(stream.vocabulary)))
    counts.sum_duplicates()
    return counts.copy(), stream  # the copy gives back the room that the duplicates took


def _drop_phrases(batch: _Batch, numbers: Integers, phrases: list[Integers]) -> None:
    """Count a batch again without these runs of columns. `numbers` gives each written word's column."""
    text_of = np.repeat(np.arange(len(batch.lengths)), batch.lengths)
    outside = ~in_phrases(numbers[batch.words], text_of, phrases)
    batch.words = batch.words[outside]
    batch.lengths = np.bincount(text_of[outside], minlength=len(batch.lengths))
    cells = (np.ones(outside.sum(), np.int32), (text_of[outside], numbers[batch.words]))
    batch.counts = sparse.csr_array(cells, batch.counts.shape)


def _wanted_terms(batches: list[_Batch], words: list[str], kept: Container[str], messages: int) -> list[int]:
    """The words that are neither too rare nor too common, or are `kept`, from the most widespread."""
    document_frequency = np.sum([column_totals(batch.counts).messages for batch in batches], axis=0)
    # In a small archive an event may be three letters, and a quarter of the archive a handful.
    fewest = np.clip(messages // 250, 2, 5)
    most = max(messages // 4, min(messages // 2, 25), 2)
    in_range = (document_frequency >= fewest) & (document_frequency <= most)
    wanted = np.flatnonzero(in_range | ((document_frequency > 0) & _among(words, kept))).tolist()
    return sorted(wanted, key=lambda term: (-document_frequency[term], words[term]))[:_MAX_TERMS]


def _fresh_counts(
    counts: sparse.csr_array, batches: list[_Batch], columns: Integers, time_order: Integers, threads: int | None
) -> NDArray[np.float32]:
    """Weight each cell by how original its wording is. It empties `batches`, to free their memory."""
    lengths = np.concatenate([batch.lengths for batch in batches])
    figures = np.concatenate([batch.figures for batch in batches])
    every_word = np.concatenate([batch.words for batch in batches])
    batches.clear()
    release_memory()
    fresh = fresh_counts(counts, every_word, np.append(0, np.cumsum(lengths)), columns, time_order, threads)
    del every_word
    np.minimum(fresh, counts.data, out=fresh)  # a homonym's dates are among the words
    fresh *= np.repeat(prose_weights(figures, lengths), np.diff(counts.indptr))
    return fresh


def terms_in(text: str, known: Container[str], lemmas: Sequence[str] = ()) -> list[Token]:
    """Find the known terms in a text. `lemmas` are the archive's languages, if it was counted by lemma."""
    tokens = (token._replace(term=_lemma(token.term, tuple(lemmas))) if lemmas else token for token in tokenise(text))
    return [token for token in tokens if token.term in known]


def _as_terms(words: Iterable[str], lemmas: Sequence[str]) -> list[list[str]]:
    """Each word or phrase that the user typed, as the archive's words are spelled."""
    return [[_lemma(token.term, tuple(lemmas)) for token in tokenise(word)] for word in words]


def _among(words: list[str], chosen: Container[str]) -> NDArray[np.bool_]:
    return np.array([word in chosen for word in words], bool)


def _drop_stop_words(
    counts: sparse.csr_array, languages: NDArray[np.str_], stops: Callable[[str], NDArray[np.bool_]]
) -> None:
    """`languages` has each text's, and `stops` marks a language's stop words among the columns."""
    found, numbers = np.unique(languages, return_inverse=True)
    by_language = np.array([stops(language) for language in found.tolist()])
    counts.data[by_language[numbers[cell_rows(counts)], counts.indices]] = 0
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
