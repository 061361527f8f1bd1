"""Each trap is planted in the sample with its dates shuffled, where nothing happens."""

import textwrap

import numpy as np
import pandas as pd
import pytest

import engine
from benchmarks.letters import score_letters, simulate_letters
from engine.analysis.events.finder import find_events
from engine.analysis.events.grades import chance_level
from engine.analysis.events.tables import event_tables
from engine.analysis.events.witnesses import Witnesses
from engine.analysis.terms import TermScorer
from engine.archive.reading import read_archive
from engine.capsule.fitting import fit_capsule
from engine.corpus.building import build_corpus

MONDAY, SUNDAY = "1909-05-03", "1909-05-09"
STOCKYARD = [
    "heifers",
    "steers",
    "barrows",
    "gilts",
    "sows",
    "feeders",
    "yearlings",
    "hogs",
    "veal",
    "bullocks",
    "ewes",
]
FIRE = ["blaze", "steeple", "embers", "pitch", "rafters", "scorched", "bakehouse", "sparks", "pigeons", "warehouses"]
GRAMMAR = ["the", "and", "of", "to", "were", "with", "at", "all", "but", "in"]


@pytest.fixture(scope="module")
def calm(sample):
    return sample.assign(date=np.random.default_rng(0).permutation(sample["date"]))


@pytest.fixture(scope="module")
def cholera(sample, planted):
    return sample["id"].isin(planted["events"]["Cholera at Sable Quay"])


def fitted(messages, **settings):
    settings = engine.Settings(interval="week", **settings)
    corpus, _ = build_corpus(read_archive(messages, settings), settings)
    witnesses = Witnesses(corpus)
    model = fit_capsule(corpus, settings).model
    return witnesses, model, chance_level(witnesses, model.decay)


def events_of(messages, **settings):
    witnesses, model, chance = fitted(messages, **settings)
    found = find_events(witnesses, model.decay, model, chance)
    return event_tables(found, TermScorer(witnesses.corpus), model)["events"].set_index("start")


def prose(subject, messages, rng, words=40):
    """Texts on one subject, no two of them worded alike."""
    return [" ".join(rng.choice([*subject, *GRAMMAR], words)) for _ in range(messages)]


def in_week(messages):
    return messages["date"].between(MONDAY, SUNDAY)


def moved(messages, chosen):
    return messages.assign(date=messages["date"].mask(chosen, MONDAY))


def test_nothing_stands_out_until_something_happens(calm, cholera):
    assert not events_of(calm)["stands_out"].any()
    events = events_of(moved(calm, cholera & (cholera.cumsum() <= 10)))
    assert events.index[events["stands_out"]].tolist() == [MONDAY]
    assert events["rests_on"][MONDAY] == ""


def test_a_thin_week(calm, cholera):
    events = events_of(moved(calm[~in_week(calm)], cholera & (cholera.cumsum() == 1)))
    assert events["messages"][MONDAY] == 1
    assert events["strength"][MONDAY] < events["strength"].median() / 10


def test_one_very_long_message(calm, cholera):
    report = calm.head(1).assign(id="long", date=MONDAY, text=" ".join(calm["text"][cholera]) * 3)
    assert not events_of(pd.concat([calm, report]))["stands_out"].any()
    # Nor when no general topic can be spared for the report.
    assert not events_of(pd.concat([calm, report]), topics=4)["stands_out"].any()


def test_part_filled_first_and_last_weeks(calm, cholera):
    edges = calm[cholera].head(2).assign(id=["first", "last"], date=["1908-01-05", "1911-01-02"])
    events = events_of(pd.concat([calm, edges]))
    assert events["messages"].iloc[[0, -1]].tolist() == [1, 1]
    assert not events["stands_out"].any()


def test_a_gap(calm):
    events = events_of(calm[~calm["date"].between("1908-10-05", "1909-05-02")])
    assert (events["messages"] == 0).sum() == 30
    assert not events["stands_out"].any()


def test_steady_growth(calm):
    days = (1090 * np.sqrt(np.random.default_rng(1).uniform(0.01, 1, len(calm)))).astype(int)
    events = events_of(calm.assign(date=(np.datetime64("1908-01-06") + days).astype(str)))
    assert events["messages"].tail(20).mean() > 4 * events["messages"].head(20).mean()
    assert not events["stands_out"].any()


def test_a_routine_busy_week(calm):
    events = events_of(moved(calm, calm.index % 25 == 0))
    assert events["messages"][MONDAY] > 5 * events["messages"].median()
    assert not events["stands_out"].any()


def test_one_office_clearing_its_desk(calm):
    own = calm["author"] == calm["author"].mode()[0]
    assert not events_of(moved(calm, own & (own.cumsum() % 4 == 0)))["stands_out"].any()


@pytest.mark.parametrize("sender", ["author", "recipient", ""])
def test_a_mass_mailing(calm, cholera, sender):
    offices = np.resize(calm["author"].unique(), 45)
    text = calm["text"][cholera].iloc[0]
    circular = pd.DataFrame({"recipient": offices, "text": [f"To the {office}. {text}" for office in offices]})
    circular = circular.assign(id=[f"copy-{n}" for n in range(45)], date=MONDAY, author=offices[0])
    events = events_of(pd.concat([calm, circular]), author_column=sender)
    assert not events["stands_out"].any()
    assert events["rests_on"][MONDAY] == "one message"


def test_a_surge_of_routine_business(calm, planted):
    theme = next(iter(next(iter(planted["families"].values()))["themes"].values()))
    about = sum(calm["text"].str.contains(word) for word in theme) >= 2
    surge = moved(calm, about & (about.cumsum() <= 45))
    assert surge["author"][about & in_week(surge)].nunique() > 5
    witnesses, model, chance = fitted(surge)
    week = witnesses.corpus.starts.index(MONDAY)
    assert find_events(witnesses, model.decay, model, chance).strengths.max() < chance
    # Only the fit knows that this is a general topic.
    assert find_events(witnesses, model.decay, None, chance).strengths[week] > chance


def test_a_source_that_enters_for_a_day(calm):
    reports = prose(STOCKYARD, 60, np.random.default_rng(0))
    source = pd.DataFrame({"id": [f"yard-{n}" for n in range(60)], "date": MONDAY, "text": reports})
    assert not events_of(pd.concat([calm, source.assign(author="Stockyard")]))["stands_out"].any()
    # The same words from the archive's own offices are news.
    offices = np.resize(calm["author"].unique(), 60)
    assert events_of(pd.concat([calm, source.assign(author=offices)]))["stands_out"][MONDAY]


def test_a_day_of_price_lists_from_many_places(calm):
    rng = np.random.default_rng(0)
    lists = [" ".join(f"{word} {rng.integers(99)}" for word in rng.permutation(STOCKYARD)) for _ in range(40)]
    prices = pd.DataFrame({"id": [f"price-{n}" for n in range(40)], "date": MONDAY, "text": lists})
    offices = np.resize(calm["author"].unique(), 40)
    assert not events_of(pd.concat([calm, prices.assign(author=offices)]))["stands_out"].any()


def test_an_article_forwarded_along_a_chain(calm):
    (mail,) = prose(STOCKYARD, 1, np.random.default_rng(0), words=120)
    chain = calm.drop_duplicates("author").head(12).assign(date=MONDAY)
    for row in chain.index:
        quoted = textwrap.indent(textwrap.fill(mail, 60 + row % 20), "> ")
        chain.loc[row, "text"] = f"{calm['text'][row]}\n\n{quoted}"
        # Some pass on the whole thread, and some the article alone.
        mail = chain["text"][row] if row % 3 == 0 else mail
    assert not events_of(pd.concat([calm.drop(chain.index), chain]))["stands_out"].any()


@pytest.mark.parametrize("sender", ["author", ""])
@pytest.mark.parametrize(
    "form",
    [
        "Hotel Waldheim, Ischl, Salzkammergut.\n{}",
        "To Doctor Lindqvist, Pension Bellevue, Kurhaus Promenade, Meran, Tyrol.\n{}",
        "{}\nWith cordial greetings to your esteemed consort from Mathilde and little Fritz.",
    ],
)
def test_a_letterhead_an_address_and_a_greeting(calm, form, sender):
    dressed = calm.assign(text=calm["text"].mask(in_week(calm), calm["text"].map(form.format)))
    assert in_week(calm).sum() > 12
    assert not events_of(dressed, author_column=sender)["stands_out"].any()


def test_long_news_digests_that_mention_a_subject_in_passing(calm):
    rng = np.random.default_rng(0)
    words = " ".join(calm["text"]).split()
    digests = calm.drop_duplicates("author").head(4).assign(id=list("abcd"), date=MONDAY)
    digests["text"] = [" ".join(rng.permutation([*rng.choice(words, 3000), *STOCKYARD])) for _ in range(4)]
    assert not events_of(pd.concat([calm, digests]))["stands_out"].any()


def test_a_flood_of_automatic_notices(calm):
    notice = "Your mailbox exceeds its quota by {} kilobytes. Delete attachments or telephone the helpdesk, ticket {}."
    days = [*calm["date"].head(60), *[MONDAY] * 60]
    texts = [notice.format(number, 7 * number) for number in range(len(days))]
    notices = pd.DataFrame({"id": texts, "date": days, "author": "Postmaster", "text": texts})
    assert not events_of(pd.concat([calm, notices]))["stands_out"].any()


def test_an_event_that_a_diarist_tells_at_length_stands_out(calm):
    rng = np.random.default_rng(0)
    days = (np.datetime64("1908-01-06") + np.arange(1000)).astype(str)
    diary = pd.DataFrame({"date": days, "text": calm["text"].head(1000)})
    fire = diary["date"].between("1909-05-05", "1909-05-08")
    diary.loc[fire, "text"] += [f" {text}" for text in prose(FIRE, 4, rng, words=80)]
    first = engine.fit(diary, engine.Settings(interval="week", hierarchy=False)).table("episodes").iloc[0]
    assert first[["start", "grade"]].tolist() == [MONDAY, "firm"]
    assert len(set(first["terms"].split(";")) & set(FIRE)) >= 8


def test_an_event_that_one_office_reports_is_found_and_marked(calm, cholera):
    reported = moved(calm, cholera).assign(author=calm["author"].mask(cholera, calm["author"].iloc[0]))
    assert events_of(reported).loc[MONDAY, ["stands_out", "rests_on"]].tolist() == [True, "one sender"]


def test_one_sender_is_no_warning_where_one_wrote_most_of_the_archive(calm, cholera):
    reported = moved(calm, cholera).assign(author=calm["author"].mask(cholera | (calm.index % 3 > 0), "Eliza"))
    events = events_of(reported)
    assert events["stands_out"][MONDAY]
    assert "one sender" not in set(events["rests_on"])


def test_small_dirty_archives():
    found, false = np.sum([score_letters(simulate_letters(np.random.default_rng(s), 5)) for s in range(3)], axis=0)
    assert found >= 12
    assert false == 0
    assert score_letters(simulate_letters(np.random.default_rng(0), 0)) == (0, 0)
