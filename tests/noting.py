"""Write and read notes as a page does."""

from engine.runs.results import Results
from engine.workbench import Workbench


def write(run, find_slot, **fields):
    for name, value in fields.items():
        find_slot(Workbench(Results(run))).save(run, name, value)


def on_message(message_id):
    return lambda bench: bench.notebook.message(bench.message(message_id))


def episode_about(bench, term):
    return next(episode for episode in bench.episodes.values() if term in map(str.lower, episode.terms))


def on_episode(term):
    def find_slot(bench):
        episode = episode_about(bench, term)
        return bench.notebook.event(episode.interval, episode.story)

    return find_slot


def noted(run):
    """The notes on a run's messages, by id."""
    return Workbench(Results(run)).notebook.messages().set_index("id")["note"].to_dict()
