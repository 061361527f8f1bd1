import numpy as np
import pandas as pd
import pytest

import engine
from engine.corpus.phrases import with_phrases
from engine.corpus.vocabulary import count_terms, terms_in

# Each language has routine sentences, then the event's, and the whole words that must name it.
LANGUAGES = {
    "fr": (
        "Le blé est dans le grenier.|Nous avons reçu les impôts de la ville.|La route est fermée pour les voitures.",
        "L’épidémie s'étend à l'hôpital et le médecin est là.",
        {"épidémie", "hôpital", "médecin"},
    ),
    "ru": (
        "Пшеница уже в амбаре и на рынке.|Мы получили налоги от города.|Дорога закрыта, но это не всё для нас.",
        "Забастовка на заводе, и рабочие не вышли.",
        {"забастовка", "заводе", "рабочие"},
    ),
    "ar": (
        "وصل القمح إلى المخزن في الصباح.|استلمنا الضرائب من المدينة عن هذا الشهر.|الطريق مغلق على العربات.",
        "الإِضْرَاب في الميناء مع العمال.",
        {"الإِضْرَاب", "الميناء", "العمال"},
    ),
    "hi": (
        "गेहूँ गोदाम में है।|हमने शहर से लगान लिया और यह ठीक है।|सड़क गाड़ियों के लिए बंद है।",
        "मज़दूरों की हड़ताल कारख़ाने में है।",
        {"मज़दूरों", "हड़ताल", "कारख़ाने"},
    ),
    "zh": (
        "小麦已经在仓库里了。|我们收到了城市的税款。|道路因为下雨而关闭。",
        "工人在港口的罢工。",
        {"工人", "港口", "罢工"},
    ),
}
BOXES = [f"box{letter}" for letter in "abcdefghij"]


def counted(texts, **settings):
    counts, vocabulary, languages, *_ = count_terms(
        [pd.Series(texts[:1]), pd.Series(texts[1:])], len(texts), engine.Settings(**settings)
    )
    return [{vocabulary[t]: int(row[t]) for t in np.flatnonzero(row)} for row in counts.toarray()], languages


@pytest.mark.parametrize("language", LANGUAGES)
def test_an_event_is_named_in_whole_words(language):
    routine, event, words = LANGUAGES[language]
    days = np.datetime64("1900-01-01") + np.arange(120) * 2
    texts = [event if 60 <= n < 69 else f"{routine.split('|')[n % 3]} {BOXES[n % 10]}" for n in range(120)]
    frame = pd.DataFrame({"date": days, "author": [f"office {n % 7}" for n in range(120)], "text": texts})
    frame["date"] = frame["date"].mask(frame["text"] == event, days[64])
    events = engine.fit(frame, engine.Settings(interval="week", hierarchy=False)).table("events")
    assert words <= set(events.loc[events["strength"].idxmax(), "terms"].split(";"))
    assert counted(texts)[1] == [language]


def test_words_that_keep_together_are_listed_as_a_phrase():
    texts = pd.Series(["The Soviet Union", "A Soviet-Union note", "Soviet, army", "Soviet. Army"] * 6 + ["x"] * 80)
    phrases = count_terms([texts], len(texts), engine.Settings()).phrases
    assert phrases == {"union": ("soviet union", "soviet")}
    assert with_phrases(["soviet", "army", "union"], [9, 7, 5], phrases) == (["soviet union", "army"], [9, 7])
    assert with_phrases(["soviet", "union"], [9, 2], phrases)[0] == ["soviet", "soviet union"]
    assert with_phrases(["trade", "union"], [9, 8], phrases)[0] == ["trade", "union"]
    assert count_terms([texts], len(texts), engine.Settings(phrases=False)).phrases == {}


def test_the_reader_can_ignore_words_and_keep_others():
    rows, _ = counted(["The march on Rome, dear Sir"] * 2, stop_words=["Dear sir"], kept_words="March")
    assert rows[0] == {"march": 1, "rome": 1}


def test_lemmas_join_the_forms_of_a_word():
    rows, _ = counted(["Strikes were spreading", "A strike spreads"], lemmas=True)
    assert rows == [{"spread": 1, "strike": 1}] * 2
    assert [token.term for token in terms_in("Strikes were spreading", {"strike"}, ["en"])] == ["strike"]


@pytest.mark.parametrize("lemmas", [False, True])
def test_an_ignored_phrase_is_dropped_only_where_its_words_stand_together(lemmas):
    texts = ["The Soviet Union and the union of miners", "A soviet union", "A village soviet", "Union bread"] * 2
    rows, _ = counted(texts, stop_words=["soviet union"], lemmas=lemmas, language="en", kept_words=["soviet", "union"])
    assert [(row.get("soviet", 0), row.get("union", 0)) for row in rows[:4]] == [(0, 1), (0, 0), (1, 0), (0, 1)]


def test_each_message_loses_the_stop_words_of_its_own_language():
    english = "The war is over and we have not been told of it by them, but they will write to us about all that."
    german = (
        "Der Hafen war zu, und wir haben nicht mit ihm über das gesprochen, weil sie auch noch nach einem anderen "
        "sehr oder aber doch schon bei uns sind."
    )
    rows, languages = counted([english] * 9 + [german] * 3 + ["x"] * 20)
    assert languages == ["en", "de"]
    assert "war" in rows[0]
    assert rows[9].keys() == {"hafen", "gesprochen"}


def test_so_do_a_few_letters_among_hundreds_in_another_language():
    french = "Nous avons vu le navire dans le port, mais il est parti avec eux, car elle ne les a pas attendus."
    english = ["The son sold the car and then he left."] * 4 + ["It is all that we have of them."] * 900
    rows, languages = counted([french] * 4 + english)
    assert languages == ["en"]
    assert rows[0].keys() == {"navire", "port", "parti", "attendus"}
    assert rows[4].keys() == {"son", "sold", "car", "left"}
