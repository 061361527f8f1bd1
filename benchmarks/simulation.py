"""The paper's simulation: its two measures beside the baselines, Figure 7's grid, and Suggest's record.

python -m benchmarks.simulation baselines|grid|suggest
"""

import argparse
from collections import defaultdict

import numpy as np

from benchmarks.baselines import baseline_rankings, event_only
from benchmarks.measures import detection, precision_at_ten
from benchmarks.simulated_archive import Simulation, simulate_capsule
from benchmarks.tables import print_table
from engine.analysis.events.eventness import by_event, eventness
from engine.analysis.events.finder import find_events
from engine.analysis.events.witnesses import Witnesses
from engine.capsule.fitting import fit_capsule
from engine.capsule.model import CapsuleModel
from engine.jobs.suggest import compare_decays
from engine.settings import DECAYS, PRESET_NAMES, Decay, Settings

_TOPICS = 10
_TAU = 3


def simulations(decay: Decay, count: int) -> list[Simulation]:
    return [simulate_capsule(np.random.default_rng(seed), decay=decay, tau=_TAU) for seed in range(count)]


def score(simulation: Simulation, model: CapsuleModel) -> tuple[float, float]:
    corpus = simulation.corpus
    both = (simulation.truth, model)
    return (
        detection(*(eventness(corpus, own) for own in both)),
        precision_at_ten(*(by_event(corpus, own.event.strengths) for own in both)),
    )


def baselines(count: int) -> None:
    scores: dict[str, list[tuple[float, float]]] = defaultdict(list)
    rng = np.random.default_rng(0)
    for simulation in simulations("exponential", count):
        corpus = simulation.corpus
        truth = eventness(simulation.corpus, simulation.truth)
        events_alone = event_only(corpus, Settings(tau=_TAU))
        for name, ranking in ({"random": rng.random(len(truth))} | baseline_rankings(corpus, events_alone)).items():
            precision = score(simulation, events_alone)[1] if name == "event-only Capsule" else np.nan
            scores[name].append((detection(truth, ranking), precision))
        for preset in reversed(PRESET_NAMES):
            model = fit_capsule(corpus, Settings(preset=preset, tau=_TAU, topics=_TOPICS)).model
            scores[f"eventness, `{preset}` preset"].append(score(simulation, model))
        found = find_events(Witnesses(corpus), model.decay, model, chance=0).strengths
        scores["strength, `archive` preset"].append((detection(truth, found), np.nan))
        model = fit_capsule(corpus, Settings(tau=_TAU)).model
        scores["eventness, `archive` preset, default topics"].append(score(simulation, model))
    print_table(["Ranked by", "Detection", "Precision at 10"], [[k, *np.mean(v, axis=0)] for k, v in scores.items()])


def grid(count: int) -> None:
    rows = []
    for true_decay in DECAYS:
        data = simulations(true_decay, count)
        for decay in DECAYS:
            cells = []
            for tau in range(1, 6):
                settings = Settings(decay=decay, tau=tau, topics=_TOPICS)
                means = np.mean([score(own, fit_capsule(own.corpus, settings).model) for own in data], axis=0)
                cells.append("{:.2f} / {:.2f}".format(*means))
            rows.append([true_decay, decay, *cells])
    print_table(["Data", "Fit", *(f"τ = {tau}" for tau in range(1, 6))], rows)


def suggest(count: int) -> None:
    rows = []
    for decay in DECAYS:
        outcomes = np.zeros(4, int)
        for simulation in simulations(decay, count):
            table = compare_decays(simulation.corpus, Settings(topics=_TOPICS), lambda _: False)
            assert table is not None
            close = table[table["close"]]
            right = ((close["decay"] == decay) & (close["tau"] == _TAU)).any()
            outcomes[2 * (not right) + (len(close) > 1)] += 1
        rows.append([decay, *outcomes])
    print_table(
        ["Data", "Clear and right", "Cannot tell, truth among them", "Clear and wrong", "Cannot tell, truth left out"],
        rows,
    )


def main() -> None:
    parts = {"baselines": baselines, "grid": grid, "suggest": suggest}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--data-sets", type=int, default=10)
    options = parser.parse_args()
    parts[options.part](options.data_sets)


if __name__ == "__main__":
    main()
