"""Run by test_faults.py: a reader's seeded walk through notes, refits, kills, deletions and downloads.

What each note was written about is known by marks that the program does not use. After every step one fitted run,
and at the end all, must show every acknowledged note there, and nowhere else.
"""

import io
import os
import random
import sys
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pandas as pd

from engine import Settings
from engine.archive.reading import read_archive
from engine.jobs import RunStore, fit_archive, fit_saved, replace_run
from engine.runs.results import Results
from engine.workbench import Workbench
from tests.jobs.faults import Saboteur
from tests.noting import episode_about, on_episode, write

SETTINGS = Settings(max_iter=4, topics=4, interval="week", hierarchy=False, threads=1)
EVENTS = ("corisande", "strike")
STEPS = {"note": 8, "name": 4, "hide": 3, "rename": 2, "refit": 2, "overwrite": 2, "kill": 2, "delete": 3}
STEPS |= {"download": 2, "reopen": 2}


class Walk:
    def __init__(self, home, letters):
        self.store, self.home, self.rng, self.saboteur = RunStore(home), home, random.Random(0), Saboteur()
        self.letters = letters.drop(columns="id").assign(serial=range(len(letters)))
        self.notes, self.names, self.hidden, self.downloads = (
            {},
            dict.fromkeys(EVENTS, ""),
            dict.fromkeys(EVENTS, False),
            [],
        )
        fit_saved(self.store.add(self.edited_archive(), SETTINGS))

    def fitted(self):
        return [run for run in self.store.runs() if run.has("tables")]

    def edited_archive(self):
        """The rows have no ids, and come in another order under another name."""
        file = self.home / f"letters-{self.rng.randrange(3)}.csv"
        self.letters.sample(frac=1, random_state=self.rng.randrange(99)).to_csv(file, index=False)
        return read_archive(file, SETTINGS)

    def write_on(self, run, serial, text):
        def slot(bench):
            serials = bench.results.messages.columns("metadata:serial")["metadata:serial"].tolist()
            return bench.notebook.message(bench.messages([serials.index(serial)])[0])

        write(run, slot, note=text)

    def note(self, run, text):
        serial, text = str(self.rng.randrange(1, 25)), self.rng.choice([text, text, ""])
        self.write_on(run, serial, text)
        self.notes[serial] = text

    def name(self, run, text):
        write(run, on_episode(term := self.rng.choice(EVENTS)), name=text)
        self.names[term] = text

    def hide(self, run, _):
        term = self.rng.choice(EVENTS)
        self.hidden[term] = not self.hidden[term]
        write(run, on_episode(term), hidden=self.hidden[term])

    def rename(self, run, text):
        run.rename(text)

    def refit(self, run, _):
        changes = {
            "seed": self.rng.randrange(9),
            "interval": self.rng.choice(["week", "month"]),
            "tau": self.rng.choice([2, 4]),
        }
        fit_saved(self.store.add(run, replace(SETTINGS, **changes)))

    def overwrite(self, run, _):
        replace_run(run.path, lambda path: fit_archive(self.edited_archive, SETTINGS, path))

    def kill(self, run, text):
        """Message 0 takes the notes that are never acknowledged."""
        works = [(lambda: self.write_on(run, "0", text), 12), (lambda: self.delete(run, text), 4)]
        work, writes = self.rng.choice([*works, (lambda: replace_run(run.path, self.fit_and_die_in_the_swap()), 2)])
        at = self.rng.randrange(1, writes)
        if (child := os.fork()) == 0:
            self.saboteur.writes, self.saboteur.at, self.saboteur.kind = 0, at, "kill"
            with suppress(BaseException):
                work()
            os._exit(0)
        os.waitpid(child, 0)

    def fit_and_die_in_the_swap(self):
        def fit(path):
            fit_archive(self.edited_archive, SETTINGS, path)
            self.saboteur.writes, self.saboteur.at = 0, self.rng.randrange(1, 25)

        self.saboteur.at = None
        return fit

    def delete(self, run, _):
        if len(self.fitted()) > 1:
            self.store.delete(run.path.name)

    def download(self, run, _):
        self.store.pack(run, packed := io.BytesIO())
        self.downloads.append(packed)

    def reopen(self, *_):
        if self.downloads:
            self.store.add_packed("mine.zip", self.rng.choice(self.downloads))

    def check(self, run):
        bench = Workbench(Results(run))
        shown = bench.notebook.messages().set_index("metadata:serial")["note"].drop("0", errors="ignore").to_dict()
        assert shown == {serial: text for serial, text in self.notes.items() if text}
        assert {term: episode_about(bench, term).name for term in EVENTS} == self.names
        assert {term: episode_about(bench, term).hidden for term in EVENTS} == self.hidden
        marked = [episode for episode in bench.episodes.values() if episode.name or episode.hidden]
        assert all(episode in [episode_about(bench, term) for term in EVENTS] for episode in marked)


def main(home, messages):
    walk, taken = Walk(home, pd.read_csv(messages)), Counter()
    for number in range(200):
        (step,) = walk.rng.choices(list(STEPS), list(STEPS.values()))
        getattr(walk, step)(walk.rng.choice(walk.fitted()), f"Step {number}")
        walk.check(walk.rng.choice(walk.fitted()))
        taken[step] += 1
    for run in walk.fitted():
        walk.check(run)
    print(taken.total(), min(taken[step] for step in STEPS))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
