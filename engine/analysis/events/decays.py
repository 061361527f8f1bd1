"""Which decay and τ predict held-out words best, and whether the archive can tell them apart."""

import numpy as np
import pandas as pd

from engine.corpus.matrices import Doubles
from engine.settings import DECAYS, TIME_SCALES, Decay

# With τ = 1 the three decays are one. The grid has all the named time scales.
GRID: list[tuple[Decay, int]] = [
    ("step", 1),
    *((decay, tau) for decay in DECAYS for tau in (2, 3, 4, 6)),
    TIME_SCALES["slow-burning"],
]
# Three standard errors, not two, because a dozen settings are each compared with the best.
_CLEAR_MARGIN = 3
# A few nats either way are no evidence, however steadily they come.
_LEAST_MARGIN = 10


def rank_settings(scores: Doubles, shuffled_scores: Doubles) -> pd.DataFrame:
    """Rank GRID by held-out log probabilities (setting × interval), with the true dates and with shuffled ones."""
    best = scores.sum(axis=1).argmax()
    shortfalls = scores[best] - scores
    undated = shuffled_scores[best] - shuffled_scores
    undated[undated.sum(axis=1) < 0] = 0
    variance = (shortfalls.var(axis=1, ddof=1) + undated.var(axis=1, ddof=1)) * scores.shape[1]
    table = pd.DataFrame(GRID, columns=["decay", "tau"])
    table["shortfall"], table["shortfall_shuffled"] = shortfalls.sum(axis=1), undated.sum(axis=1)
    table["margin"] = np.maximum(_CLEAR_MARGIN * np.sqrt(variance), _LEAST_MARGIN)
    table["close"] = table["shortfall"] - table["shortfall_shuffled"] <= table["margin"]
    return table.sort_values("shortfall", kind="stable", ignore_index=True)


def verdict(table: pd.DataFrame) -> str:
    """Put the ranking in plain words."""
    close = table[table["close"]]
    names = [_name(row.decay, row.tau) for row in close.itertuples()]
    if len(close) == 1:
        said = f"Of the {len(table)} settings tried, {names[0]} predicts this archive clearly best."
    elif len(close) <= 4:
        said = f"The archive cannot tell these apart: {'; '.join(names)}. Each is a sound choice."
    else:
        said = f"The archive cannot tell {len(close)} of the {len(table)} settings apart."
    if (close["tau"] == table["tau"].max()).all():
        said += " That is the longest τ tried: subjects here last a long time, and a longer interval may suit them."
    as_good = set(zip(close["decay"], close["tau"], strict=True))
    fitting = [name for name, scale in TIME_SCALES.items() if scale in as_good]
    if 0 < len(fitting) < len(TIME_SCALES):
        said += f" Of the three time scales, {' or '.join(fitting)} best describes how long its subjects last."
    return said


def _name(decay: str, tau: int) -> str:
    return "τ = 1 (no lingering)" if tau == 1 else f"{decay} decay with τ = {tau}"
