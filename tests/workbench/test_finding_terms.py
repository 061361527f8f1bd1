"""Whatever a page lists can be searched for, and a search's lines are its hits."""

import sqlite3
from contextlib import closing

import hypothesis
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import engine
from engine.archive.reading import read_archive
from engine.corpus.search_words import SearchWords, spaced_words
from engine.corpus.tokens import tokenise
from engine.runs.folder import RunFolder
from engine.runs.saved_messages import SavedMessages
from engine.runs.search_index import SearchIndex
from engine.workbench import Query, Workbench, tallies
from engine.workbench.messages import rankings
from engine.workbench.search.answers import search
from engine.workbench.search.concordance import collocates, concordance, opened_hit
from engine.workbench.search.query import query_for

# What is typed, and a message with what it must find between bars.
WRITTEN_OTHERWISE = [
    ('"fine snow"', "Some |ﬁne ſnow| fell"),
    ("regiment", "The |regi-\n  ment| left"),
    ("battalion", "The |bat\u00adtalion| left"),
    ("well-known", "A |well-\nknown| man"),
    ("lodz", "W |Łódź|"),
    ("kobenhavn", "Til |København|"),
    ("strasse", "Die |Straße|"),
    ("GROẞE", "Die |grosse| Stadt"),
    ("coeur", "Le |cœur|"),
    ("caesar", "|Cæsar| came"),
    ("еще", "Есть |ещё| хлеб"),
    ("istanbul", "|İSTANBUL| limanı"),
    ("tokyo", "To |Ｔｏｋｙｏ|"),
    ("ガス", "|ｶﾞｽ|"),
    ("résumé", "A |re\u0301sume\u0301| came"),
    ("mutiny", "The |mutiny|² spread"),
    ("كتاب", "هذا |كتـــاب| جديد"),
    ("שלום", "אמר |שָׁלוֹם|"),
    ("မြန်မာ", "ပြည်ထောင်စု|မြန်မာ|နိုင်ငံတော်"),
    ("កម្ពុជា", "ព្រះរាជាណាចក្រ|កម្ពុជា|"),
    ("example.org", "See https://|example.org|/page"),
]
SCRAPS = [
    *("ﬁne", "ſnow", "regi-\nment", "sol\u00addier", "Łódź", "ØRE", "Straße", "cœur", "ещё", "Ｔｏｋｙｏ", "İzmir"),
    *("l'État", "widow’s", "o'clock", "U.S.A.", "snake_case", "NEAR", 'צה"ל', "ΟΔΟΣ", "x²", "aⓑc", "col·lecció"),
    *("北京", "大学", "ｶﾞｽ", "파업", "น้ำท่วม", "မြန်မာ", "កម្ពុជា", "हड़ताल", "می\u200cروم", "&amp;", "http://a.b"),
]
JOINS = ["", " ", " ", " ", "-", ", ", "\n", "-\n", "\u00a0", "\u200b", "'"]
TEXTS = st.lists(st.one_of(st.sampled_from(SCRAPS), st.sampled_from(JOINS), st.text(max_size=3)), max_size=8).map(
    "".join
)


def index_of(texts, folder):
    archive = read_archive(pd.DataFrame({"date": "1900-01-01", "text": texts}), engine.Settings())
    return SearchIndex(SavedMessages(RunFolder.create(folder / "run", archive, engine.Settings())))


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    return index_of([text.replace("|", "") for _, text in WRITTEN_OTHERWISE], tmp_path_factory.mktemp("spellings"))


@pytest.mark.parametrize(("typed", "barred"), WRITTEN_OTHERWISE)
def test_a_word_is_found_and_marked_however_it_is_written(index, typed, barred):
    text, query = barred.replace("|", ""), Query(typed)
    assert search(index, query)["position"].tolist() == [WRITTEN_OTHERWISE.index((typed, barred))]
    assert [text[hit.start : hit.end] for hit in query.hits_in(text)] == [barred.split("|")[1]]


@pytest.mark.parametrize(("typed", "text"), [("мои", "мой"), ("कल", "काल"), ("かき", "がき")])
def test_a_mark_that_makes_another_letter_is_no_accent(typed, text):
    assert Query(typed).hits_in(text) == []


@hypothesis.settings(max_examples=500)
@given(TEXTS)
@hypothesis.example("_\u0d81ab")  # a mark without a letter under it
def test_every_term_of_any_text_is_found_where_the_tokeniser_saw_it(text):
    for token in tokenise(text):
        hits = Query(query_for(token.term)).hits_in(text)
        assert any(hit.start < token.end and token.start < hit.end for hit in hits), token


@given(st.lists(TEXTS, min_size=1, max_size=4))
def test_the_index_has_the_words_of_each_text(texts):
    indexed = [[word for word in words.split(" ") if word] for words in spaced_words(pd.Series(texts)).to_pylist()]
    assert indexed == [SearchWords(text).words for text in texts]


@hypothesis.settings(max_examples=6, phases=[hypothesis.Phase.generate])  # each try of a smaller case would be a fit
@given(st.randoms(use_true_random=True), st.booleans())
def test_every_term_that_a_run_lists_finds_a_message(random, include_subject):
    sayings = [f"{scrap}{random.choice(JOINS)}{random.choice(SCRAPS)}" for scrap in SCRAPS] + ["北京大学"] * 2
    messages = pd.DataFrame(
        {
            "date": pd.date_range("1900-01-01", periods=150).strftime("%Y-%m-%d"),
            "author": random.choices(["Ash", "Birch"], k=150),
            "subject": ["Weekly return" if day % 10 == 0 else "" for day in range(150)],
            "text": ["Excellency " * (day % 10 == 0) + "; ".join(random.sample(sayings, 4)) for day in range(150)],
        }
    )
    settings = engine.Settings(
        language="de", include_subject=include_subject, topics=3, max_iter=1, hierarchy_iterations=5
    )
    run = engine.fit(messages, settings)
    bench = Workbench(run._results)
    things = [*bench.events, *bench.stories.values(), *bench.topics.values(), *bench.senders.values()]
    listed = {term for thing in [*things, *bench.tree.topics.values()] for term in thing.terms}
    listed |= set(bench.spelled(bench.results.corpus.vocabulary))
    listed |= {phrase for phrase, _ in bench.results.corpus.phrases.values()}
    assert len(listed) > 20
    assert [term for term in listed if not rankings.found_by(bench, bench.query(query_for(term)))] == []


def test_the_terms_of_an_archive_that_came_as_counts_find_their_messages(tmp_path):
    (tmp_path / "meta.tsv").write_text("".join(f"{message}\t0\t{message}\n" for message in range(3)))
    (tmp_path / "train.tsv").write_text("0\t0\t2\n0\t1\t1\n1\t1\t3\n2\t0\t1\n")
    (tmp_path / "vocab.dat").write_text("ship\ngrève\n")
    run = engine.fit(tmp_path, engine.Settings(hierarchy=False, max_iter=1))
    bench = Workbench(run._results)
    found = rankings.found_by(bench, query := Query("greve"))
    assert (found.positions.tolist(), found.scores.tolist()) == ([1, 0], [3, 1])
    assert concordance(bench, query, found) == []
    assert not rankings.found_by(bench, Query('"ship greve"'))


def test_an_index_of_an_earlier_version_is_replaced(tmp_path):
    index = index_of(["ﬁne ſnow"], tmp_path)
    earlier = tmp_path / "run" / "read" / "search.sqlite"
    with closing(sqlite3.connect(earlier)) as database:
        database.execute("CREATE TABLE places(term, doc, offset)")
    assert len(search(index, Query("snow"))) == 1
    assert not earlier.exists()


@pytest.mark.parametrize(
    "written", ["strike NEAR/1 the", '(strike OR wreck) NEAR/2 "of the"', "(strike men) OR corisande"]
)
def test_the_lines_are_the_hits_and_no_other_uses_of_the_words(results, written):
    bench, query = Workbench(results), Query(written)
    found = rankings.found_by(bench, query)
    lines = concordance(bench, query, found)
    assert len(lines) == found.scores.sum() > 0
    assert all(line.message.text.startswith(line.hit, line.offset) for line in lines if line.offset is not None)


def test_only_the_hits_of_near_are_marked_and_have_neighbours():
    filler = "and so on " * 4
    texts = [f"Fire in the city, alas, {filler} a fire of coals {filler} {other}" for other in ("ash", "elm") * 2]
    texts += [f"Rain on the {other}" for other in ("ash", "elm") * 10]
    messages = pd.DataFrame({"date": pd.date_range("1666-01-01", periods=24, freq="W").astype(str), "text": texts})
    run = engine.fit(messages, engine.Settings(hierarchy=False, max_iter=1))
    bench = Workbench(run._results)
    query = Query("fire NEAR/2 city")
    assert [hit.start for hit in query.hits_in(texts[0])] == [0, 12]
    lines = concordance(bench, query, rankings.found_by(bench, query))
    assert [word.word for word in collocates(bench, query, lines)] == ["alas"]


def test_a_line_opens_its_own_hit_even_in_a_mail_that_is_shown_with_what_it_quotes():
    text = "The fire is out. Tell the Duke that the fire did no harm."
    shown = f"> Is the fire out?\n{text}"
    offset, query = str(text.rindex("fire")), Query("fire")
    assert opened_hit(query.hits_in(text), text, text, offset).start == text.rindex("fire")
    assert opened_hit(query.hits_in(shown), shown, text, offset).start == shown.rindex("fire")
    assert opened_hit(query.hits_in(text), text, text, "").start == text.index("fire")
    assert opened_hit(query.hits_in(text), text, text, "subject") is None


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("fire or smoke", "fire OR smoke"),
        ("(fire Or smoke) near/3 city not ship", "(fire OR smoke) NEAR/3 city NOT ship"),
        ('"now or never"', None),
        ('livres "or" argent', None),
        ("near east", None),
        ("fire OR smoke", None),
    ],
)
def test_an_operator_in_small_letters_gets_a_hint(typed, meant):
    assert Query(typed).with_capital_operators() == meant


def test_the_model_places_a_word_that_is_typed_with_other_accents(results):
    (use,) = tallies.uses_of_words(Workbench(results), Query("Córisande"))
    assert use.episodes
