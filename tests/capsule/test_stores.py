"""Memory, disk and a cluster are three ways to run one function, so they must give the same bits."""

import socket
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy import sparse

from benchmarks.simulated_archive import simulate_capsule
from engine import InputError, Settings
from engine.capsule import checkpoints, cluster
from engine.capsule.fitting import fit_capsule
from engine.capsule.needs import Resources
from engine.corpus import matrices
from engine.threads import in_order

SETTINGS = Settings(topics=5, max_iter=4)


@pytest.fixture(scope="module")
def corpus():
    corpus = simulate_capsule(np.random.default_rng(0), intervals=90).corpus
    assert corpus.counts.nnz > 100_000  # which makes two shards
    return corpus


def outcome(corpus, on_step=lambda _: None, **options):
    steps = []
    model = fit_capsule(corpus, SETTINGS, lambda step: steps.append(step[:3]) or on_step(step), **options).model
    return steps, [
        family.strengths.tobytes() + family.topic_counts.data.tobytes() for family in model.families.values()
    ]


@pytest.fixture(scope="module")
def expected(corpus):
    return outcome(corpus)


def test_shards_on_disk(corpus, expected, tmp_path):
    assert outcome(corpus, resources=Resources(memory_gb=0.01), workspace=tmp_path) == expected
    assert list(tmp_path.glob("1.*.npy"))


def test_many_counts_on_disk_with_the_parameters_in_memory(corpus, expected, tmp_path, monkeypatch):
    monkeypatch.setattr("engine.capsule.fitting.MOST_HELD_CELLS", 1000)
    assert outcome(corpus, workspace=tmp_path) == expected
    assert (len(list(tmp_path.glob("1.*.npy"))), list(tmp_path.glob("1.9.npy"))) == (9, [])


@pytest.mark.slow
def test_a_cluster_even_if_a_worker_is_lost(corpus, expected, tmp_path, monkeypatch):
    distributed = pytest.importorskip("distributed")
    monkeypatch.setattr(checkpoints.Checkpoint, "is_due", lambda _: True)
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    with distributed.LocalCluster(n_workers=2, **options) as local, distributed.Client(local) as client:
        resources, holders = Resources(scheduler=local.scheduler_address), []

        def lose_a_worker(step):
            if step[:2] == ("capsule", 2):
                holders.extend(address for address, keys in client.has_what().items() if keys)
                next(iter(local.workers.values())).process.process.kill()

        assert outcome(corpus, lose_a_worker, resources=resources, workspace=tmp_path) == expected
        assert len(holders) == 2


def test_a_scheduler_that_does_not_answer(corpus, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(cluster, "_PATIENCE_SECONDS", 0.3)
    with socket.socket() as silent, pytest.raises(InputError, match="No Dask scheduler"):
        silent.bind(("127.0.0.1", 0))
        outcome(corpus, resources=Resources(scheduler=f"tcp://127.0.0.1:{silent.getsockname()[1]}"))


def test_a_large_matrix_is_summed_in_parts_to_the_same_result(corpus, monkeypatch):
    monkeypatch.setattr(matrices, "CELLS_AT_ONCE", 5000)
    weights = sparse.random_array((9, corpus.counts.shape[0]), density=0.1, format="csr", rng=0)
    present = corpus.counts.toarray() > 0
    np.testing.assert_allclose(
        matrices.combine_rows(weights, corpus.counts, matrices.presence).toarray(), weights @ present
    )
    assert matrices.column_totals(corpus.counts)[1].tolist() == present.sum(axis=0).tolist()


def test_work_on_a_pool_keeps_its_order():
    with ThreadPoolExecutor(3) as pool:
        assert list(in_order(pool, str, range(200))) == list(map(str, range(200)))
