"""The forms that a lemma has in a run's messages. The lemma itself may be none of them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from engine.corpus.search_words import folded
from engine.corpus.tokens import tokenise_batches
from engine.corpus.vocabulary import lemmatised
from engine.runs.folder import RunFolder
from engine.runs.formats import text_batches

# A lemma, folded -> its other forms, with their accents.
WordForms = Mapping[str, Sequence[str]]


def word_forms(run: RunFolder, languages: Sequence[str]) -> WordForms:
    """Read all the text again, since the index has lost the accents that a dictionary needs."""
    with run.reading(), ThreadPoolExecutor(1) as pool:
        texts = (batch["subject"] + " " + batch["text"] for batch in text_batches(run.stage("read")))
        for stream in tokenise_batches(texts, pool):
            words = stream.vocabulary
    each_once = lemmatised(stream._replace(terms=np.arange(len(words), dtype=np.int32)), languages)
    lemmas = each_once.vocabulary
    forms = defaultdict(list)
    for word, lemma in zip(words, each_once.terms.tolist(), strict=True):
        if word != lemmas[lemma]:
            forms[folded(lemmas[lemma])].append(word)
    return dict(forms)
