"""The capitals that an archive gives its terms: Nagy, GRC, Ben Gurion."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from engine.corpus.homonyms import EVERYDAY_WORDS

# Sentences and headings capitalise any word, so small letters win well short of a majority.
_LEAST_SHARE_OF_SMALL_LETTERS = 0.25
_PUNCTUATION = '.,;:!?()[]"“”'


def written_forms(batches: Iterable[pd.Series], vocabulary: Sequence[str]) -> list[str]:
    """Spell each term as the texts mostly do. Only its capitals can differ."""
    terms = pa.array(vocabulary, pa.large_string())
    uses = pd.concat([_uses_of_forms(texts, terms) for texts in batches]).groupby(level=0).sum()
    of_term = uses.index.str.lower()
    small_share = (uses * (uses.index == of_term)).groupby(of_term).sum() / uses.groupby(of_term).sum()
    commonest = uses.groupby(of_term).idxmax()[small_share < _LEAST_SHARE_OF_SMALL_LETTERS].to_dict()
    # Most uses of "March" are the month's, which are not counted.
    return [term if term in EVERYDAY_WORDS else commonest.get(term, term) for term in vocabulary]


def written_phrases(batches: Iterable[pd.Series], phrases: Sequence[str]) -> dict[str, str]:
    """Give the commonest spelling of each phrase that is found: "United States", though "states" is mostly small."""
    uses = pd.concat([_uses_of_pairs(texts, phrases) for texts in batches]).groupby(level=0).sum()
    return uses.groupby(uses.index.str.lower()).idxmax().to_dict()


def _uses_of_pairs(texts: pd.Series, phrases: Sequence[str]) -> pd.Series:
    split = pc.ascii_split_whitespace(pa.array(texts.tolist(), pa.large_string()))
    chunks = pc.dictionary_encode(pc.list_flatten(split))
    words = pc.utf8_trim(chunks.dictionary, _PUNCTUATION)
    codes = chunks.indices.to_numpy()
    in_phrase = pc.is_in(pc.utf8_lower(words), pa.array(" ".join(phrases).split(), pa.large_string()))
    possible = in_phrase.to_numpy(zero_copy_only=False)[codes]
    starts = np.flatnonzero(possible[:-1] & possible[1:])
    first, second = (words.take(codes[starts + step]).to_pandas().astype("str") for step in (0, 1))
    uses = (first + " " + second).value_counts()
    return uses[uses.index.str.lower().isin(phrases)]


def _uses_of_forms(texts: pd.Series, terms: pa.Array) -> pd.Series:
    chunks = pc.value_counts(pc.list_flatten(pc.ascii_split_whitespace(pa.array(texts, pa.large_string()))))
    plain = pc.replace_substring(chunks.field("values"), "’", "'")
    words = pc.split_pattern_regex(plain, r"'s\b|'?[^\pL\pM\pN']+'?")
    forms = pc.list_flatten(words)
    uses = chunks.field("counts").take(pc.list_parent_indices(words))
    counted = pc.is_in(pc.utf8_lower(forms), terms)
    return pd.Series(uses.filter(counted).to_numpy(), pd.Index(forms.filter(counted).to_pandas(), dtype="str"))
