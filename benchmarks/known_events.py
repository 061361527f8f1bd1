"""Score Capsule and the baselines on archives that have a list of known events (date, keywords).

python -m benchmarks.known_events NAME.csv.gz[:INTERVAL]...

The list is NAME.events.csv, beside the archive. The interval is a week unless it is given.
"""

import argparse
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.baselines import baseline_rankings, event_only
from benchmarks.measures import score_episodes, score_known_events, telling_episodes
from benchmarks.tables import print_table
from engine.analysis.events.eventness import eventness
from engine.analysis.events.finder import find_events, story_support
from engine.analysis.events.grades import GRADES, chance_level
from engine.analysis.events.tables import event_tables, graded, story_tables
from engine.analysis.events.witnesses import Witnesses
from engine.analysis.terms import SHOWN_TERMS, TermScorer
from engine.archive.reading import read_archive
from engine.capsule.fitting import fit_capsule
from engine.corpus.building import build_corpus
from engine.corpus.corpus import Corpus
from engine.corpus.matrices import Doubles
from engine.settings import INTERVALS, Interval, Settings


def score_archive(path: Path, settings: Settings, options: argparse.Namespace) -> tuple[dict[str, Any], pd.DataFrame]:
    """Each figure's values over the seeds, and the first seed's episodes with whether a known event is among them."""
    known = path.with_name(path.name.split(".")[0] + ".events.csv")
    archive = read_archive(path, settings)
    corpus, _ = build_corpus(archive, settings)
    witnesses, rng = Witnesses(corpus), np.random.default_rng(0)
    scores: dict[str, list[float]] = defaultdict(list)

    def rank_by(name: str, ranking: Doubles) -> None:
        events = pd.DataFrame({"start": corpus.starts, "strength": ranking, "terms": ""})
        scores[f"nDCG: {name}"].append(score_known_events(events, known)[0])

    for _ in range(100):
        rank_by("random", rng.random(len(corpus.starts)))
    for name, ranking in baseline_rankings(corpus, event_only(corpus, settings) if options.paper else None).items():
        rank_by(name, ranking)
    if options.paper:
        rank_by(
            "eventness, `paper` preset", eventness(corpus, fit_capsule(corpus, replace(settings, preset="paper")).model)
        )
    scorer = TermScorer(corpus)
    for seed in reversed(range(options.seeds)):
        model = fit_capsule(corpus, replace(settings, seed=seed)).model
        rank_by("eventness", eventness(corpus, model))
        chance = chance_level(witnesses, model.decay)
        for name, used_model in {"strength without the fit": None, "strength": model}.items():
            found = find_events(witnesses, model.decay, used_model, chance)
            rank_by(name, found.strengths)
            tables = story_tables(found, scorer)
            measured = score_episodes(tables, corpus.starts, known, archive.messages["text"])
            for measure, value in measured._asdict().items():
                scores[f"{measure}: {name}"].append(value)
        events = event_tables(found, scorer, model)["events"]
        events["terms"] = [";".join(terms[:SHOWN_TERMS]) for terms in events["terms"]]
        scores["named: strength"].append(score_known_events(events, known)[1])
        scores["episodes that stand out"].append(tables["episodes"]["stands_out"].sum())
    for shuffle in range(options.shuffles):
        standing = _standing_out_when_shuffled(corpus, settings, np.random.default_rng(shuffle))
        scores["the same with shuffled dates"].append(standing)

    episodes = graded(tables["episodes"], found, story_support(found))
    listed = {number for own in telling_episodes(episodes, corpus.starts, known) for number in own.episodes}
    margins = episodes["strength"] / found.levels.line
    return scores, episodes.assign(listed=episodes["episode"].isin(listed), margin=margins)


def _standing_out_when_shuffled(corpus: Corpus, settings: Settings, rng: np.random.Generator) -> int:
    """Count the episodes that stand out in a fit to the messages with their dates shuffled."""
    order = rng.permutation(len(corpus.intervals))
    dealt = replace(
        corpus, counts=corpus.counts[order], fresh_counts=corpus.fresh[order].data, entities=corpus.entities[order]
    )
    witnesses = Witnesses(dealt)
    model = fit_capsule(dealt, settings).model
    found = find_events(witnesses, model.decay, model, chance_level(witnesses, model.decay))
    return len(set(found.episodes[found.stands_out]))


def print_grades(episodes: pd.DataFrame) -> None:
    """Beside each grade, as many episodes taken by their strength over the line alone, without any resampling."""
    by_margin = episodes.sort_values(["stands_out", "margin"], ascending=False)["listed"].to_numpy()
    rows, done = [], 0
    for grade in GRADES:
        if len(listed := episodes["listed"][episodes["grade"] == grade]):
            rows.append([grade, len(listed), listed.mean(), by_margin[done : done + len(listed)].mean()])
            done += len(listed)
    print_table(["Grade", "Episodes", "Listed", "By strength alone"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archives", nargs="+")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--shuffles", type=int, default=0, help="refits with shuffled dates")
    parser.add_argument("--paper", action="store_true", help="also the paper's preset and its event-only model")
    options = parser.parse_args()
    columns, episodes = {}, []
    for given in options.archives:
        interval: Interval = next((own for own in INTERVALS if given.endswith(f":{own}")), "week")
        path = Path(given.removesuffix(f":{interval}"))
        scores, graded = score_archive(path, Settings(interval=interval), options)
        columns[path.name.split(".")[0]] = {figure: np.mean(values) for figure, values in scores.items()}
        episodes.append(graded)
    table = pd.DataFrame(columns)
    table["Mean"] = table.mean(axis=1)
    print_table(["", *table.columns], table.itertuples())
    print()
    print_grades(pd.concat(episodes))


if __name__ == "__main__":
    main()
