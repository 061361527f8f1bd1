import pandas as pd
import pytest

import engine
from dashboard.noted import noted_things
from dashboard.report.document import report_html
from engine.corpus.capitals import written_forms, written_phrases
from engine.workbench import Workbench
from engine.workbench.chronology.rows import storyline_chronology
from engine.workbench.events.storylines import join, last_change, move_episode, slot_of, storylines_of, strike
from sample_data import EVENTS
from tests.noting import episode_about, on_episode, write


def test_terms_have_the_archives_capitals_on_pages_and_not_in_exports(results):
    texts = pd.Series(["Nagy’s GRC troops met O’Neill and Ben-Gurion. Troops, troops!", "(Nagy) GRC; FIRE fire"])
    terms = ["nagy", "grc", "troops", "o'neill", "gurion", "fire", "absent"]
    assert written_forms([texts], terms) == ["Nagy", "GRC", "troops", "O'Neill", "Gurion", "fire", "absent"]
    assert "Corisande" in episode_about(Workbench(results), "corisande").terms
    assert engine.Run(results.run.path).table("episodes")["terms"].str.islower().all()
    write(results.run, on_episode("corisande"), name="The wreck")
    assert "Corisande" in next(noted_things(Workbench(results))).about


def test_a_phrase_has_its_own_capitals():
    texts = pd.Series(["The (United States), and other states. A Berlin problem", "united states; United States."])
    phrases = ["united states", "berlin problem", "viet minh"]
    assert written_phrases([texts], phrases) == {"united states": "United States", "berlin problem": "Berlin problem"}
    assert written_phrases([texts], []) == written_phrases([pd.Series([""])], phrases) == {}


def test_no_storyline_joins_two_planted_events_and_the_weak_episodes_join_theirs(sample_run):
    episodes, planted = sample_run.table("episodes"), pd.read_csv(EVENTS)["keywords"].str.split(";")
    leading = episodes["terms"].str.split(";").str[:5].map(set)
    tells = [
        episodes["storyline"][leading.map(lambda terms, k=keywords: len(terms & set(k)) >= 2)] for keywords in planted
    ]
    assert all(len(storylines) for storylines in tells)
    assert sum(storylines.nunique() for storylines in tells) == pd.concat(tells).nunique()
    assert episodes["storyline"].value_counts()[episodes.query("stands_out")["storyline"]].mean() > 1.5


def test_the_reader_joins_moves_names_and_undoes(results):
    def line_of(term):
        bench = Workbench(results)
        number = episode_about(bench, term).episode
        return bench, next(
            line for line in storylines_of(bench).values() if number in [e.episode for e in line.episodes]
        )

    def numbers():
        return engine.Run(results.run.path).table("episodes")["storyline"].tolist()

    before, forged = numbers(), episode_about(Workbench(results), "forged").episode
    write(results.run, lambda bench: slot_of(bench, line_of("corisande")[1]), name="The sea")
    join(*line_of("strike"), line_of("corisande")[1])
    move_episode(Workbench(results), forged, line_of("strike")[1])
    bench, line = line_of("forged")
    assert (line.name, line.storyline) == ("The sea", line_of("corisande")[1].storyline)
    steps = storyline_chronology(bench, line)
    report = report_html(bench).decode()
    assert report.count('id="footnote-') >= len(steps)
    assert report.index("The sea") < report.index("<h2>Events")

    move_episode(bench, forged, None)
    assert (len(line_of("forged")[1].episodes), line_of("forged")[1].name) == (1, "")
    last_change(*line_of("forged")).undo(results.run)
    assert line_of("forged")[1].name == "The sea"  # only the last move is taken back
    while last := last_change(*line_of("strike")):
        last.undo(results.run)
    assert (numbers(), line_of("corisande")[1].name, line_of("strike")[1].name) == (before, "The sea", "")


def test_a_row_is_struck_out_of_a_storyline_and_undo_takes_back_one_act(results):
    def now():
        bench = Workbench(results)
        line = next(line for line in storylines_of(bench).values() if "Corisande" in line.peak.terms)
        return bench, line

    def quotations():
        return [row.quotation for row in storyline_chronology(*now())]

    first, second, *rest = quotations()
    for quotation in (first, second, second):
        strike(*now(), quotation)
    assert quotations() == rest
    last = last_change(*now())
    last.undo(results.run)
    last.undo(results.run)  # a double click
    assert quotations() == [second, *rest]


@pytest.mark.slow
def test_on_the_cables_lebanon_is_one_storyline_and_berlin_and_hungary_are_two_others(corpora):
    run = engine.fit(corpora / "frus_1955_60_cables.csv.gz", engine.Settings(hierarchy=False))
    stories = run.table("stories").join(run.table("episodes").set_index("episode")["storyline"], "episode")

    def storyline(term, start):
        return stories[stories["terms"].str.contains(term) & (stories["start"] == start)]["storyline"].iloc[0]

    lebanon = storyline("chamoun", "1958-05-12")
    assert lebanon == storyline("landing", "1958-07-14")
    assert len({lebanon, storyline("berlin", "1958-11-10"), storyline("nagy", "1956-10-22")}) == 3

    bench = Workbench(run._results)
    rows = storyline_chronology(bench, storylines_of(bench)[lebanon])
    assert any(row.date == "1958-07-15" and "landed" in row.quotation for row in rows)
