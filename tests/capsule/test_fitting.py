import numpy as np
import pytest

from benchmarks.letters import simulate_letters
from benchmarks.simulated_archive import simulate_capsule
from engine.analysis.events.eventness import eventness
from engine.archive.reading import read_archive
from engine.capsule.fitting import fit_capsule, iterations_left
from engine.capsule.kernels import Families
from engine.capsule.prediction import hold_out, log_probabilities
from engine.corpus.building import build_corpus
from engine.settings import DECAYS, PRESET_NAMES, Settings


@pytest.fixture(scope="module")
def simulation():
    return simulate_capsule(np.random.default_rng(0), intervals=30, messages_per_interval=100)


@pytest.mark.parametrize("preset", PRESET_NAMES)
@pytest.mark.parametrize("decay", DECAYS)
def test_the_elbo_never_falls_and_the_fit_stops_by_itself(simulation, preset, decay):
    steps = []
    fit = fit_capsule(simulation.corpus, Settings(preset=preset, decay=decay, tau=3, topics=10), steps.append)
    assert fit.ending == "converged"
    assert {step.stage for step in steps} == ({"capsule"} if preset == "paper" else {"warm-up", "capsule"})
    for stage in ("warm-up", "capsule"):
        assert (np.diff([step.objective for step in steps if step.stage == stage]) >= 0).all()


@pytest.mark.parametrize("preset", PRESET_NAMES)
def test_simulated_events_are_recovered(simulation, preset):
    model = fit_capsule(simulation.corpus, Settings(preset=preset, tau=3, topics=10)).model
    found, truth = (eventness(simulation.corpus, fitted) for fitted in (model, simulation.truth))
    assert np.corrcoef(found, truth)[0, 1] > 0.9
    assert np.corrcoef(np.log(model.event.rates), truth)[0, 1] < -0.7  # ψ is a rate


def test_event_topics_do_not_memorise_intervals_in_which_nothing_happened():
    letters = simulate_letters(np.random.default_rng(0), events=0).messages
    corpus, _ = build_corpus(read_archive(letters, Settings()), Settings())
    model = fit_capsule(corpus, Settings()).model
    assert model.event.message_counts.sum() < 0.02 * corpus.lengths.sum()


def test_the_result_does_not_depend_on_the_threads():
    corpus = simulate_capsule(np.random.default_rng(1)).corpus
    assert corpus.counts.nnz > 100_000  # several shards

    def fitted(threads):
        steps = []
        model = fit_capsule(corpus, Settings(threads=threads, max_iter=5, topics=10), steps.append).model
        return [step.objective for step in steps], model.event.strengths.tobytes()

    assert fitted(1) == fitted(3)


@pytest.mark.parametrize(("stage", "capsule_steps"), [("warm-up", 1), ("capsule", 3)])
def test_the_callback_stops_the_fit_and_its_events_are_kept(simulation, stage, capsule_steps):
    steps = []

    def stop_at_the_third(step):
        steps.append(step)
        return step.stage == stage and step.iteration == 3

    fit = fit_capsule(simulation.corpus, Settings(topics=10), stop_at_the_third)
    assert fit.ending == "stopped"
    assert sum(step.stage == "capsule" for step in steps) == capsule_steps
    assert fit.model.event.message_counts.sum() > 0


def test_max_iter_counts_the_capsule_stage_only(simulation):
    steps = []
    assert fit_capsule(simulation.corpus, Settings(max_iter=4), steps.append).ending == "limit"
    assert [step.iteration for step in steps if step.stage == "capsule"] == [1, 2, 3, 4]


def test_the_event_only_model_gives_events_every_word(simulation):
    only_events = Families(general=False, entity=False, event=True)
    model = fit_capsule(simulation.corpus, Settings(max_iter=3), families=only_events).model
    assert model.event.message_counts.sum() == pytest.approx(simulation.corpus.counts.sum(), rel=1e-4)


def test_iterations_left_extrapolates_a_power_law():
    objectives = np.cumsum(1e4 / np.arange(1, 200) ** 2)  # the gain falls under 1 at iteration 100
    assert iterations_left(objectives[:5], 1) is None
    assert iterations_left(objectives[:40], 1) == pytest.approx(60, abs=12)
    assert iterations_left(objectives[:110], 1) == 0


def test_held_out_words_are_scored_by_the_models_own_rates(simulation):
    training, held = hold_out(simulation.corpus, 0.2, np.random.default_rng(0))
    assert ((training.counts + held) != simulation.corpus.counts[training.positions]).nnz == 0
    model = fit_capsule(training, Settings(tau=2, topics=3, max_iter=5)).model
    topics = {name: own.topic_counts.toarray() + own.concentration for name, own in model.families.items()}
    beta, eta, gamma = (table / table.sum(axis=1, keepdims=True) for table in topics.values())
    rates = model.general.strengths @ beta + model.entity.strengths * eta[training.entities]
    rates += sum(model.event.strengths[:, [lag]] * gamma[training.intervals - lag] for lag in range(2))
    expected = (held.toarray() * np.log(rates / rates.sum(axis=1, keepdims=True))).sum()
    assert log_probabilities(training, model, held).sum() == pytest.approx(expected, rel=1e-5)


def test_the_simulator_follows_the_papers_recipe(simulation):
    corpus, truth = simulation.corpus, simulation.truth
    assert np.diff(corpus.counts.indptr).min() >= 3
    assert not truth.event.strengths[corpus.intervals == 0, 1:].any()
    expected_lengths = sum(family.strengths.sum(axis=1) for family in truth.families.values())
    assert np.corrcoef(expected_lengths, corpus.counts.sum(axis=1))[0, 1] > 0.95
