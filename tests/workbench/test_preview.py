"""The timeline under another decay, and what its spikes open."""

import pytest

from engine.workbench import Narrowing, Workbench
from engine.workbench.events.preview import previewed_events, previewed_messages
from engine.workbench.events.timeline import peaks


@pytest.fixture(scope="module")
def bench(sample_run):
    return Workbench(sample_run._results)


def test_under_the_fits_own_decay_it_has_the_fits_highest_spikes_and_claims_nothing_of_them(bench):
    events = previewed_events(bench, bench.settings.decay, bench.settings.tau)
    highest = [
        {event.interval for event in peaks(own, "strength")[:count]} for own, count in ((bench.events, 3), (events, 5))
    ]
    assert highest[0] <= highest[1]
    assert not any(event.stands_out for event in events)


@pytest.mark.parametrize(("decay", "tau"), [("exponential", 1), ("step", 12), ("linear", 10**9)])
def test_a_spike_lists_only_messages_within_its_reach_that_use_its_words(bench, decay, tau):
    spike = peaks(previewed_events(bench, decay, tau), "strength")[0]
    ranking = previewed_messages(bench, spike)
    assert len(ranking) > 5
    assert ranking.scores[0] == 1
    for message in bench.messages(ranking.positions.tolist()):
        assert spike.first_day <= message.day < spike.first_day + 7 * tau
        assert any(term.lower() in f"{message.subject} {message.text}".lower() for term in spike.terms)


def test_a_narrowed_preview_has_the_periods_bars_and_the_parts_messages(bench):
    sender = "Ulvay District Office"
    part = Narrowing("author", (sender,), "1909", "1909").view(bench)
    events = previewed_events(part, "step", 6)
    assert [event.interval for event in events] == [event.interval for event in part.shown_events]
    listed = [
        message for spike in events for message in part.messages(previewed_messages(part, spike).positions.tolist())
    ]
    assert {(message.author, message.date[:4]) for message in listed} == {(sender, "1909")}
