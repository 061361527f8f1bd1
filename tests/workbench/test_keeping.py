from engine.workbench import Narrowing, Workbench
from engine.workbench.events.storylines import storylines_of
from tests.noting import episode_about, on_episode, write


def test_a_timelines_rows_are_made_once_until_the_reader_writes_on_them(results):
    def rows():
        whole = Workbench(results)
        part = Narrowing(first="1908-03").view(whole)
        return [whole.events, whole.stories, whole.episodes, storylines_of(whole), part.events, part.episodes]

    before = rows()
    assert all(again is first for again, first in zip(rows(), before, strict=True))
    write(results.run, on_episode("corisande"), name="The wreck")
    assert not any(again is first for again, first in zip(rows(), before, strict=True))
    assert episode_about(Narrowing(first="1908-03").view(Workbench(results)), "corisande").name == "The wreck"
