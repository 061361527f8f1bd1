import pandas as pd
import pytest

import engine
from engine.corpus.capitals import written_forms
from engine.corpus.vocabulary import count_terms


def uses(word, text, **settings):
    texts = pd.Series([f"{text} Harbour pilots."] * 2 + ["x"] * 20)
    counted = count_terms([texts], len(texts), engine.Settings(**{"language": "en"} | settings), texts.index.to_numpy())
    assert (counted.fresh_counts <= counted.counts.data).all()
    return counted.counts[0, counted.vocabulary.index(word)] if word in counted.vocabulary else 0


@pytest.mark.parametrize(
    ("language", "word", "text", "counted"),
    [
        ("en", "march", "The march on the capital began on 3 March, and they march in March.", 2),
        ("en", "march", "They are on their March to Tolvern.", 1),
        ("en", "march", "STUDENTS WILL MARCH ON PALACE MARCH 3.", 1),
        ("en", "march", "It came on the 3rd of march, or in march, with the March accounts.", 0),
        ("en", "may", "Mrs. May sailed from Cape May in May, and may stay. May she prosper!", 2),
        ("en", "august", "That august body sits until August.", 1),
        ("en", "jan", "Jan Tolvern wrote on Jan 3.", 1),
        ("en", "mars", "Mars was bright. We saw mars in Mars 3.", 3),
        ("es", "domingo", "Llegó a Santo Domingo el domingo.", 1),
        ("es", "julio", "Julio Tolvern llegó el 3 de julio.", 1),
        ("fr", "mars", "Une fête au Champ de Mars, en mars.", 1),
        ("de", "august", "Prinz August kommt im August.", 1),
        ("tr", "ocak", "Evde ocak yanıyor, 3 Ocak günü.", 1),
    ],
)
def test_only_the_month_is_dropped(language, word, text, counted):
    assert uses(word, text, language=language) == counted


def test_a_lemma_keeps_its_other_forms():
    assert uses("march", "They marched in March, by long marches.", lemmas=True) == 2


def test_the_reader_can_still_keep_or_ignore_every_sense():
    text = "A protest march in March, and a second march."
    assert uses("march", text, kept_words=["march"]) == 3
    assert uses("march", text, stop_words=["march"]) == 0
    assert uses("march", text, stop_words=["protest march"]) == 1


def test_the_term_is_not_written_as_the_month():
    assert written_forms([pd.Series(["3 March, " * 9 + "a march"])], ["march"]) == ["march"]
