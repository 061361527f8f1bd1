"""Who and what a group of messages rests on."""

from typing import Any

import numpy as np
from scipy import sparse

from engine.analysis.products import products_at
from engine.corpus.corpus import Corpus
from engine.corpus.matrices import Doubles, cell_rows, largest_in_row, sum_rows

ONE_MESSAGE = "one message"
ONE_SENDER = "one sender"
_LISTED_SENDERS = 10
_DOMINANT_SHARE = 0.75
# A copy of a text, such as a circular with a changed salutation, has this share of its words.
_LEAST_OVERLAP = 0.8


def source_columns(corpus: Corpus, members: sparse.csr_array) -> dict[str, list[Any]]:
    """Build a table's `senders`, `sender_shares` and `rests_on` columns, from group × message weights."""
    by_sender = sum_rows(members.T.tocsr(), corpus.entities, len(corpus.entity_names)).T.tocsr()
    of_leading_text = _weight_of_leading_text(corpus, members)
    # Where one sender wrote most of the archive, nearly everything rests on one sender.
    many_voices = 2 * np.bincount(corpus.entities).max() <= len(corpus.entities)
    columns: dict[str, list[Any]] = {"senders": [], "sender_shares": [], "rests_on": []}
    for group, total in enumerate(np.maximum(members.sum(axis=1), 1e-300)):
        senders, weights = largest_in_row(by_sender, group, _LISTED_SENDERS if corpus.has_senders else 0)
        on_one_message = of_leading_text[group] >= _DOMINANT_SHARE * total
        on_one_sender = many_voices and weights[:1].sum() >= _DOMINANT_SHARE * total
        columns["senders"].append([corpus.entity_names[sender] for sender in senders])
        columns["sender_shares"].append((weights / total).tolist())
        columns["rests_on"].append(ONE_MESSAGE if on_one_message else ONE_SENDER if on_one_sender else "")
    return columns


def _weight_of_leading_text(corpus: Corpus, members: sparse.csr_array) -> Doubles:
    """By group, the weight of its heaviest message and of that message's copies."""
    leaders = members.argmax(axis=1)
    groups = cell_rows(members)
    shared_words = products_at(members, corpus.counts[leaders].sign(), corpus.counts)
    longer = np.maximum(corpus.lengths[members.indices], corpus.lengths[leaders[groups]])
    return np.bincount(groups, members.data * (shared_words >= _LEAST_OVERLAP * longer), len(leaders)).astype(float)
