"""Who and what a group of messages rests on."""

from typing import Any

import numpy as np
from scipy import sparse

from engine.analysis.events.witnesses import Witnesses
from engine.corpus.matrices import largest_in_row, sum_rows

ONE_MESSAGE, ONE_SENDER = "one message", "one sender"
_LISTED_SENDERS = 10
_DOMINANT_SHARE = 0.75


def source_columns(witnesses: Witnesses, members: sparse.csr_array) -> dict[str, list[Any]]:
    """Build a table's `senders`, `sender_shares` and `rests_on` columns, from group × message weights."""
    corpus = witnesses.corpus
    by_message = members.T.tocsr()
    by_sender = sum_rows(by_message, corpus.entities, len(corpus.entity_names)).T.tocsr()
    by_text = sum_rows(by_message, witnesses.duplicate_ids, len(witnesses.duplicate_ids)).T.tocsr()
    columns: dict[str, list[Any]] = {"senders": [], "sender_shares": [], "rests_on": []}
    for group, total in enumerate(np.maximum(members.sum(axis=1), 1e-300)):
        senders, weights = largest_in_row(by_sender, group, _LISTED_SENDERS if corpus.has_senders else 0)
        one_message = largest_in_row(by_text, group, 1)[1].sum() >= _DOMINANT_SHARE * total
        one_sender = weights[:1].sum() >= _DOMINANT_SHARE * total
        columns["senders"].append([corpus.entity_names[sender] for sender in senders])
        columns["sender_shares"].append((weights / total).tolist())
        columns["rests_on"].append(ONE_MESSAGE if one_message else ONE_SENDER if one_sender else "")
    return columns
