import re

import pandas as pd
import pytest

import engine
from dashboard.noted import noted_things
from dashboard.report.document import report_html
from engine.analysis.chronology.clauses import quotable_spans
from engine.analysis.chronology.headlines import choose_headline
from engine.corpus.capitals import written_forms, written_phrases
from engine.corpus.vocabulary import terms_in
from engine.workbench import Workbench
from engine.workbench.events.headlines import distinct_headlines, headlines_of
from engine.workbench.events.storylines import chronology_of, join, move_episode, slot_of, storylines_of, undo_changes
from sample_data import EVENTS
from tests.noting import episode_about, on_episode, write


def headline(weights, *texts, subject=""):
    quoted = choose_headline(
        {str(n): (subject, text) for n, text in enumerate(texts)},
        weights,
        lambda t: terms_in(t, weights),
        {"the", "of"},
    )
    return quoted and quoted.text


def test_a_headline_is_a_report_and_not_a_greeting_a_reference_or_a_guess():
    text = (
        "Dear Sir W. Penn,\n\nRe Deptel 236 (fire, 12/3) [Tolvern 4/7]. If the fire should reach Tolvern, write. "
        "I have the honour to inform you, with much regret and in great haste, since the boat leaves within the hour "
        "and the next will be in the spring, that the fire has destroyed half of Tolvern. Yours faithfully."
    )
    weights = {"fire": 1, "tolvern": 0.8}
    assert headline(weights, text) == "the fire has destroyed half of Tolvern."
    assert headline(weights, "Nothing of note.", subject="Fire destroys the harbour of Tolvern") == (
        "Fire destroys the harbour of Tolvern"
    )
    assert headline(weights, "Nothing of note.") is None
    assert headline({"罢工": 1}, "天气很好。港口的工人昨天开始罢工。") == "港口的工人昨天开始罢工。"
    assert len(headline(weights, "the fire at tolvern " * 900)) <= 160


@pytest.mark.parametrize(
    "lead",
    [
        "It is not true that",
        "There is no truth in the report that",
        "We have no certain news that",
        "I do not believe, as some say, that",
        "It is said that",
        "I hear that",
        "A rumour came by the boat:",
        "The council demands that",
        "We fear to hear that",
        "Our enemies are hoping for this news;",
        "If the wind holds,",
        "Unless it rains,",
    ],
)
def test_a_denial_a_rumour_a_wish_or_a_condition_is_never_cut_down_to_a_fact(lead):
    text = f"{lead} the fire has destroyed half of Tolvern, and the mill is burnt."
    assert max(span.start for span in quotable_spans(text)) < len(lead)
    assert headline({"fire": 1, "tolvern": 1}, text).startswith(lead)


@pytest.mark.parametrize(
    "text",
    [
        "The fire has destroyed half of Tolvern, say the newspapers, but this is false.",
        "The fire has destroyed half of Tolvern; or so the carrier pretends.",
        "The fire has destroyed half of Tolvern, and the mill too?",
        "Es ist nicht wahr, was man schreibt: Tolvern ist abgebrannt, und die Mühle auch.",
    ],
)
def test_a_sentence_that_takes_its_news_back_or_is_not_in_english_is_quoted_whole(text):
    assert [text[span.start : span.end] for span in quotable_spans(text)] == [text]
    assert headline({"fire": 1, "tolvern": 1}, text) == text


def test_a_denial_that_is_too_long_to_quote_whole_is_not_quoted():
    assert headline({"fire": 1}, f"The fire has destroyed the town, {'and the mill, ' * 30}is a false tale.") is None


def test_a_headline_tells_the_deed_that_most_messages_report():
    talk, aside = "The Tolvern fire was discussed at length.", "The Tolvern fire engine has arrived late."
    reports = ["The fire has destroyed half of Tolvern.", "Tolvern is destroyed by a fire, they tell me."]
    assert headline({"fire": 1, "tolvern": 1}, talk, aside) == aside
    assert headline({"fire": 1, "tolvern": 1}, talk, aside, *reports) == reports[0]


def test_a_headline_leaves_out_a_paragraphs_number():
    assert headline({"fire": 1}, "(2) The fire has destroyed half of Tolvern.").startswith("The fire")


def test_every_headline_is_quoted_word_for_word_from_its_message(sample_run):
    bench = Workbench(sample_run._results)
    headlines = headlines_of(bench, list(bench.episodes.values()))
    assert sample_run.table("episodes")["headline"].tolist() == [quoted.text for quoted in headlines]
    messages = sample_run.messages([quoted.message for quoted in headlines])
    for quoted, message in zip(headlines, messages.itertuples(), strict=True):
        assert quoted.text in " ".join(f"{message.subject} | {message.text}".split())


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


def test_two_steps_of_a_chronology_do_not_quote_the_same_words(results):
    bench = Workbench(results)
    wreck = episode_about(bench, "corisande")
    first, second = distinct_headlines(bench, [wreck, wreck])
    assert first == headlines_of(bench, [wreck])[0]
    assert second.message != first.message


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
    steps = chronology_of(bench, line)
    assert re.fullmatch("(Lead-up )+Peak (Aftermath )*", "".join(f"{step.phase} " for step in steps))
    assert [step.first_message.day for step in steps] == sorted(step.first_message.day for step in steps)
    report = report_html(bench).decode()
    assert report.count('id="footnote-') >= len(steps)
    assert report.index("The sea") < report.index("<h2>Events")

    move_episode(bench, forged, None)
    assert (len(line_of("forged")[1].episodes), line_of("forged")[1].name) == (1, "")
    undo_changes(*line_of("forged"))
    undo_changes(*line_of("strike"))
    assert (numbers(), line_of("corisande")[1].name, line_of("strike")[1].name) == (before, "The sea", "")


@pytest.mark.slow
def test_on_the_cables_lebanon_is_one_storyline_and_berlin_and_hungary_are_two_others(corpora):
    run = engine.fit(corpora / "frus_1955_60_cables.csv.gz", engine.Settings(hierarchy=False))
    stories = run.table("stories").join(run.table("episodes").set_index("episode")["storyline"], "episode")

    def storyline(term, start):
        return stories[stories["terms"].str.contains(term) & (stories["start"] == start)]["storyline"].iloc[0]

    lebanon = storyline("chamoun", "1958-05-12")
    assert lebanon == storyline("landing", "1958-07-14")
    assert len({lebanon, storyline("berlin", "1958-11-10"), storyline("nagy", "1956-10-22")}) == 3
