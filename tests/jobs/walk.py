"""Run by test_faults.py: a reader's seeded walk through notes, trees, edited files, refits, kills and folders.

What each note was written about is known by marks that the program does not use. After every step the run that it
touched and one other, and at the end all, must show every acknowledged note there or list it as unplaced.
"""

import hashlib
import io
import json
import os
import random
import shutil
import sys
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pandas as pd

from engine import Settings
from engine.archive.reading import read_archive
from engine.jobs import RunStore, fit_archive, fit_run_hierarchy, fit_saved, refit, replace_run
from engine.runs.results import Results
from engine.workbench import ASIDE, Workbench
from tests.jobs.faults import Saboteur
from tests.noting import episode_about, on_episode, write

SETTINGS = Settings(
    max_iter=4, topics=4, interval="week", hierarchy_iterations=5, hierarchy_topics=6, parents=3, threads=1
)
EVENTS = ("corisande", "strike")
STEPS = {"note": 8, "name": 3, "hide": 2, "rename": 2, "refit": 3, "overwrite": 2, "upload": 2, "kill": 2, "delete": 6}
STEPS |= {"download": 2, "reopen": 2, "copy": 2, "rename_folder": 2, "link": 2}
STEPS |= {"grow_tree": 3, "switch_tree": 2, "name_in_tree": 5, "move_in_tree": 3}
FOLDERS = ("{} (copy)", "Pepys's diary {}", "Letters, {}")
# These letters are noted. Each has a lookalike, which is noted too.
NOTED = range(1, 13)


def with_lookalikes(letters):
    """A lookalike differs in its last word. It is of the same day and parties, or else of the next day."""
    alike = letters.iloc[list(NOTED)].copy()
    alike["text"] = alike["text"].str.replace(r"\w+\W*$", "bishop.", regex=True)
    alike["serial"] = -alike["serial"]
    next_day = (pd.to_datetime(alike["date"]) + pd.Timedelta(days=1)).dt.strftime("%Y-%m-%d")
    alike["date"] = alike["date"].mask(alike["serial"] % 3 == 0, next_day)
    return pd.concat([letters, alike]).sort_values("serial", key=abs, kind="stable")


def serials_of(bench):
    return bench.results.messages.columns("metadata:serial")["metadata:serial"].tolist()


def mark_of(tree):
    return hashlib.sha256(tree.saved.arrays("topic_terms")["topic_terms"].tobytes()).hexdigest()


def opened(run):
    return Workbench(Results(run))


class Walk:
    def __init__(self, home, letters):
        """The home's folder of runs is a link to another disk."""
        for disk in ("disk", "third disk"):
            (home / disk).mkdir()
        (home / "runs").symlink_to(home / "disk")
        self.store, self.home, self.rng, self.saboteur = RunStore(home), home, random.Random(0), Saboteur()
        self.letters = with_lookalikes(letters.drop(columns="id").assign(serial=range(len(letters))))
        self.notes, self.downloads = {}, []
        self.names, self.hidden = dict.fromkeys(EVENTS, ""), dict.fromkeys(EVENTS, False)
        self.in_trees = {}  # by the tree's mark, "topic" or "parent", the number and the field
        self.met = Counter()
        self.upload()

    def fitted(self):
        return [run for run in self.store.runs() if run.has("tables")]

    def has_another_of_its_own(self, run):
        """A kill can leave a linked run on its own disk, out of the store's sight."""
        return any(other.path != run.path and not other.path.is_symlink() for other in self.fitted())

    def edited_archive(self):
        """The rows have no ids and come under another name, with some removed, and perhaps in another order."""
        rows = self.letters[~self.letters["serial"].isin(self.rng.sample(NOTED, 4))]
        if self.rng.random() < 0.5:
            rows = rows.sample(frac=1, random_state=self.rng.randrange(99))
        rows.to_csv(file := self.home / f"letters-{self.rng.randrange(3)}.csv", index=False)
        return read_archive(file, SETTINGS)

    def folder_for(self, text):
        return self.store.folder / self.rng.choice(FOLDERS).format(text)

    def write_on(self, run, serial, text):
        def slot(bench):
            return bench.notebook.message(bench.messages([serials_of(bench).index(serial)])[0])

        write(run, slot, note=text)

    def note(self, run, text):
        serials = [serial for serial in serials_of(opened(run)) if abs(int(serial)) in NOTED]
        serial, text = self.rng.choice(sorted(serials)), self.rng.choice([text, text, text, ""])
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

    def refit(self, run, text):
        """Another τ alone hands the tree on."""
        others = {"seed": self.rng.randrange(9), "interval": self.rng.choice(["week", "month"])}
        changes = {"tau": self.rng.choice([2, 4])} | self.rng.choice([{}, others])
        return refit(run, replace(opened(run).settings, **changes), self.folder_for(text))

    def upload(self, *_):
        fit_saved(run := self.store.add(self.edited_archive(), SETTINGS))
        return run

    def overwrite(self, run, _):
        return replace_run(run.path, lambda path: fit_archive(self.edited_archive, SETTINGS, path))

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
        if self.has_another_of_its_own(run):
            self.store.delete(run.path.name)

    def copy(self, run, text):
        shutil.copytree(run.path, folder := self.folder_for(text))
        return self.store.open(folder.name)

    def rename_folder(self, run, text):
        return self.store.open(run.path.rename(self.folder_for(text)).name)

    def link(self, run, text):
        if self.has_another_of_its_own(run) and not run.path.is_symlink():
            run.path.symlink_to(run.path.rename(self.home / "third disk" / text))

    def grow_tree(self, run, _):
        run.save_settings(replace(run.settings, hierarchy_topics=self.rng.choice([6, 7, 8])))
        fit_run_hierarchy(run)

    def switch_tree(self, run, _):
        tree = opened(run).tree
        tree.switch_to(self.rng.choice(list(tree.versions())))

    def name_in_tree(self, run, text):
        tree, family = opened(run).tree, self.rng.choice(["topic", "parent"])
        number = self.rng.choice(list(tree.topics if family == "topic" else tree.parents))
        (tree.topic_slot if family == "topic" else tree.parent_slot)(number).save(run, "name", text)
        self.in_trees[mark_of(tree), family, number, "name"] = text

    def move_in_tree(self, run, _):
        tree = opened(run).tree
        topic = self.rng.choice(list(tree.topics))
        place = self.rng.choice([*tree.parents, ASIDE] if len(tree.subjects) > 1 else list(tree.parents))
        tree.move(topic, place)
        self.in_trees[mark_of(tree), "topic", topic, "parent"] = 0 if place == tree.fitted_place(topic) else place

    def download(self, run, _):
        self.store.pack(run, packed := io.BytesIO())
        self.downloads.append(packed)

    def reopen(self, *_):
        return self.store.add_packed("mine.zip", self.rng.choice(self.downloads)) if self.downloads else None

    def check(self, run):
        bench = opened(run)
        unplaced = Counter(
            (note.field, note.value)
            for place, slot in bench.notebook.everything()
            for note in slot.notes.values()
            if place is None
        )
        lacking_messages, lacking_trees = self.check_messages(bench), self.check_tree(bench.tree)
        assert unplaced == Counter(lacking_messages + lacking_trees)
        self.met.update(removed=len(lacking_messages), other_trees=len(lacking_trees))

        assert {term: episode_about(bench, term).name for term in EVENTS} == self.names
        assert {term: episode_about(bench, term).hidden for term in EVENTS} == self.hidden
        marked = [episode for episode in bench.episodes.values() if episode.name or episode.hidden]
        assert all(episode in [episode_about(bench, term) for term in EVENTS] for episode in marked)

    def check_messages(self, bench):
        """Give the notes that should be unplaced."""
        present = set(serials_of(bench))
        written = {serial: text for serial, text in self.notes.items() if text}
        shown = bench.notebook.messages().set_index("metadata:serial")["note"].drop("0", errors="ignore").to_dict()
        assert shown == {serial: text for serial, text in written.items() if serial in present}
        return [("note", text) for serial, text in written.items() if serial not in present]

    def check_tree(self, tree):
        """Give the notes that should be unplaced."""
        mark = mark_of(tree)
        for number, parent in tree.parents.items():
            assert parent.name == self.in_trees.get((mark, "parent", number, "name"), "")
        for number, topic in tree.topics.items():
            assert topic.name == self.in_trees.get((mark, "topic", number, "name"), "")
            moved_to = self.in_trees.get((mark, "topic", number, "parent"))
            assert (ASIDE if topic.common else topic.parent) == (moved_to or tree.fitted_place(number))
            self.met.update(moves=bool(moved_to))
        return [(field, value) for (own, _, _, field), value in self.in_trees.items() if value and own != mark]


def main(home, messages):
    walk, taken = Walk(home, pd.read_csv(messages)), Counter()
    for number in range(200):
        (step,) = walk.rng.choices(list(STEPS), list(STEPS.values()))
        chosen = walk.rng.choice(walk.fitted())
        touched = getattr(walk, step)(chosen, f"Step {number}") or chosen
        fitted = walk.fitted()
        other = walk.rng.choice(fitted)
        for run in fitted:
            if run.path in (touched.path, other.path):
                walk.check(run)
        taken[step] += 1
    for run in walk.fitted():
        walk.check(run)
    print(json.dumps({"steps": taken.total(), "fewest": min(taken[step] for step in STEPS), **walk.met}))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
