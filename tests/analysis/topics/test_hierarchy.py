import numpy as np
import pandas as pd
import pytest

import engine
from engine.archive.reading import read_archive
from engine.jobs.hierarchy_job import check_hierarchy_settings
from engine.settings import SPRITE_MODELS
from engine.sprite import hierarchy


def test_the_samples_themes_fall_into_their_families(sample_run, planted):
    topics = sample_run.table("hierarchy")
    terms = topics["terms"].str.split(";").map(set)
    together = 0
    for family in planted["families"].values():
        nearest = [
            terms.map(lambda own, words=words: len(own & set(words))).idxmax() for words in family["themes"].values()
        ]
        together += topics["parent"][nearest].value_counts().iloc[0]
    assert together >= 10  # of 12 themes


def test_the_samples_camps_get_their_own_words(sample_run, planted):
    for side in sample_run.table("sides").itertuples():
        for camp, words in planted["camps"].items():
            shared = len(set(side.terms.split(";")) & set(words))
            assert shared >= 3 if camp == side.side else shared == 0


@pytest.mark.parametrize("name", SPRITE_MODELS)
def test_every_model_runs_in_the_pipeline(small, name):
    settings = engine.Settings(
        sprite_model=name, perspective="time", hierarchy_topics=6, parents=2, hierarchy_iterations=20, max_iter=2
    )
    run = engine.fit(small.head(200), settings)
    assert run.table("hierarchy")["topic"].tolist() == [1, 2, 3, 4, 5, 6]
    assert run.table("hierarchy")["share"].sum() == pytest.approx(1, abs=1e-4)
    assert run.table("progress")["stage"].value_counts()["sprite"] == 20


def perspective(column, **settings):
    frame = pd.DataFrame({"date": [f"{1800 + n}-01-01" for n in range(len(column))], "text": "Words", "x": column})
    archive = read_archive(frame.assign(author=frame["x"]), engine.Settings())
    return check_hierarchy_settings(archive, engine.Settings(**settings or {"perspective": "x"}))[0]


def test_a_perspective_is_centred_and_blanks_are_neutral():
    assert perspective(["R", "", "D"]).values.tolist() == [1, 0, -1]
    assert perspective(["R", "", "D"]).poles == ("D", "R")
    assert perspective([10, None, 30]).values.tolist() == [-1, 0, 1]
    assert perspective(["a", "b", "c"], sides=(["c"], ["a"])).values.tolist() == [1, 0, -1]
    assert np.sign(perspective(["a", "b", "c"], perspective="time").values.round(1)).tolist() == [-1, 0, 1]
    with_independents = perspective(["D", "R"] * 20 + ["I"])
    assert (with_independents.values[-1], with_independents.remark[:2]) == (0, "1 ")


@pytest.mark.parametrize(
    ("column", "settings", "said"),
    [
        (["a", "b", "c"], {}, "3 different values"),
        ([5, 5, None], {}, "one value only"),
        (["", "", ""], {}, "0 different values"),
        (["a", "b"], {"perspective": "party"}, "no column “party”.*x, time"),
        (["a", "b"], {"sides": (["a"], ["z"])}, "No message is from “z”"),
        (["a", "b"], {"sides": (["a"], ["a"])}, "none in common"),
    ],
)
def test_a_perspective_that_cannot_serve_says_why(column, settings, said):
    with pytest.raises(engine.InputError, match=said):
        perspective(column, **settings)


def test_texts_without_dates_are_fitted_inferred_and_scored(sample, monkeypatch):
    monkeypatch.setattr(hierarchy, "MOST_DOCUMENTS", 1500)  # the rest are inferred
    seen, unseen = sample.iloc[::2], sample.iloc[1::2]
    model = engine.fit_topics(seen["text"], engine.Settings(hierarchy_topics=12, parents=4), perspective=seen["camp"])
    shares = model.infer(["The teacher says that the pupils of the school lack books", "", "zzz"])
    assert shares.sum(axis=1).tolist() == pytest.approx([1, 1, 1])
    assert "pupils" in model.table("hierarchy").set_index("topic")["terms"][shares.iloc[0].idxmax()]
    scores = model.score(unseen["text"], unseen["camp"].eq("Reform").astype(float))
    assert scores["perplexity"] < 900
    assert scores["prediction_error"] < 0.48  # a guess scores 0.5
    with pytest.raises(engine.InputError, match="2 values for 1 texts"):
        model.score(["school pupils teacher"], [1, 2])


def test_a_regression_on_several_columns_shows_what_each_does_to_each_topic():
    rng = np.random.default_rng(0)
    columns = pd.DataFrame({"port": rng.choice(["Hull", "Leith", "Cork"], 900), "age": rng.normal(40, 9, 900)})
    columns["noise"] = rng.choice(["x", "y"], 900)
    priors = np.exp(np.c_[1.5 * (columns["port"] == "Cork"), (columns["age"] - 40) / 9, np.zeros((900, 2))]) / 3
    letters = "bcdfghjklmnpqrtvwxyz"  # enough that no word is in a quarter of the texts, and so dropped
    stems = np.array([[stem + letter for letter in letters] for stem in ("wool", "pension", "tide", "rent")])
    texts = [" ".join(stems[rng.choice(4, 12, p=rng.dirichlet(prior)), rng.integers(20, size=12)]) for prior in priors]
    settings = engine.Settings(sprite_model="dmr", hierarchy_topics=4, language="en")
    model = engine.fit_topics(texts, settings, covariates=columns)
    effects = model.table("effects").merge(model.table("hierarchy"))
    ratios = effects.set_index([effects["terms"].str[:4], "column", "value"])["ratio"]
    assert ratios["wool", "port", "Cork"] > 1.4 > 0.85 > ratios["wool", "port", "Hull"]
    assert ratios["pens", "age", ""] > 1.4
    assert ratios.xs("noise", level="column").between(0.85, 1.15).all()


def test_covariates_are_columns_of_the_archive(small):
    settings = engine.Settings(covariates=["author", "time"], hierarchy_iterations=10, max_iter=2)
    effects = engine.fit(small, settings).table("effects").query("topic == 1")
    assert effects["column"].value_counts().to_dict() == {"author": 13, "time": 1}
    assert "(others)" in effects["value"].tolist()
    for column, said in (("party", "no column “party”"), ("id", "no value occurs twice"), ("same", "no two values")):
        with pytest.raises(engine.InputError, match=said):
            engine.fit(small.assign(same="a"), engine.Settings(covariates=[column]))
