import numpy as np
from scipy import sparse

from engine.corpus.common_language import CommonLanguage, residual_idf, spread

SUBJECTS, TERMS = 6, 40  # a topic has that many terms of its own


def marked(by_message, draw, most=99, copied=()):
    """`draw(topic, words)` gives the counts of a topic's terms in one message."""
    topics = by_message.shape[1]
    counts = np.array([np.concatenate([draw(k, row[k]) for k in range(topics)]) for row in by_message])
    topic_terms = np.repeat(np.eye(topics), TERMS, axis=1) * counts.sum(axis=0)
    cells = sparse.csr_array(counts)
    language = CommonLanguage(cells, cells.data * ~np.isin(cells.indices // TERMS, copied))
    return np.flatnonzero(language.among(sparse.csr_array(topic_terms), by_message.astype(float), most)).tolist()


def archive(words, *further):
    """Each of 300 messages has one subject, and these words of further topics."""
    return np.column_stack([words * np.eye(SUBJECTS, dtype=int)[np.arange(300) % SUBJECTS], *further])


def at_random(_topic, words, rng=np.random.default_rng(0)):  # noqa: B008
    return rng.multinomial(words, np.full(TERMS, 1 / TERMS))


def test_filler_in_every_message_and_a_greeting_in_a_few_are_common_and_subjects_are_not():
    filler, greeting = np.full(300, 30), 10 * (np.arange(300) % 7 == 0)

    def draw(topic, words):
        return (np.arange(TERMS) < words).astype(int) if topic == SUBJECTS + 1 else at_random(topic, words)

    assert marked(archive(60, filler, greeting), draw) == [SUBJECTS, SUBJECTS + 1]
    assert len(marked(archive(60, filler, greeting), draw, most=1)) == 1
    assert marked(archive(60, np.zeros(300, int)), at_random) == []  # nor is a topic that nothing uses


def test_a_letterhead_is_common_unless_the_whole_archive_is_as_formulaic():
    assert marked(archive(60), at_random, copied=[2]) == [2]
    assert marked(archive(60), at_random, copied=range(SUBJECTS)) == []


def test_headlines_repeat_no_word_so_only_spread_counts():
    rng = np.random.default_rng(0)
    once = lambda _, words: rng.permutation(np.arange(TERMS) < words).astype(int)  # noqa: E731
    assert marked(archive(4, np.full(300, 2)), once) == [SUBJECTS]


def test_the_two_measures_equal_their_formulas():
    counts = np.random.default_rng(0).poisson(0.7, (50, 8))
    uses, lengths = counts.sum(axis=0), counts.sum(axis=1)
    expected = [sum(1 - np.exp(-length * own / uses.sum()) for length in lengths) for own in uses]
    messages = (counts > 0).sum(axis=0)
    np.testing.assert_allclose(residual_idf(uses, messages, lengths), np.log(expected / messages))
    np.testing.assert_allclose(spread(np.array([[1.0, 3], [0, 4], [0, 4], [1, 3]])), [0.5, 0.99], atol=0.005)
