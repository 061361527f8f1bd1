"""Describe what earlier notes are about as today's are described, while the run that they were written in is here.

Where two runs hold one note, a merge keeps the fuller description.
"""

from engine.analysis.terms import SHOWN_TERMS
from engine.runs.folder import RunFolder
from engine.runs.message_anchors import about_message
from engine.runs.migrations.format_1_notes import read_format_1_notes
from engine.runs.note_files import own_notes, reading_notes
from engine.runs.notes import About, Notes
from engine.runs.results import Results
from engine.runs.saved_hierarchy import saved_hierarchies
from engine.runs.saved_messages import SavedMessages


def migrated_notes(run: RunFolder) -> Notes:
    saved = SavedMessages(run)
    with reading_notes(run):
        notes = own_notes(run).merged(read_format_1_notes(saved))
    current = dict(notes.current)
    for note_id, note in notes.current.items():
        if note.kind == "message" and "closest" not in note.about:
            current[note_id] = note._replace(about=_message(saved, note.about))
        elif note.kind == "topic" and "model" not in note.about:
            current[note_id] = note._replace(about=_topic(run, note.about))
    return Notes(current, notes.replaced)


def _message(saved: SavedMessages, about: About) -> About:
    """Add `beside` and `closest`, if the run has the very message that was described."""
    if message := saved.with_id(about["id"]):
        fuller = about_message(saved, message)
        if all(fuller[mark] == about[mark] for mark in ("source", "digest", "day")):
            return fuller
    return about


def _topic(run: RunFolder, about: About) -> About:
    """A fit was known by when its run was made, and a tree by its number there, as in the family "parent-2"."""
    family, _, tree_number = about["family"].partition("-")
    model = ""
    if family != "general":
        model = _tree_with(run, about, family, tree_number)
    elif about.get("fit") == run.created.isoformat() and run.has("tables"):
        model = Results(run).digest_of_general_topics
    return about | {"family": family, "model": model}


def _tree_with(run: RunFolder, about: About, family: str, tree_number: str) -> str:
    """Give the digest of a tree that has the same terms, in order, at the topic's number. Its own comes first."""
    wanted = [term.casefold() for term in about["terms"]]
    for tree in sorted(saved_hierarchies(run), key=lambda tree: tree.number != tree_number):
        table = tree.table("parents" if family == "parent" else "hierarchy")
        terms = table["terms"].get(about["number"] - 1, [])
        if [term.casefold() for term in terms[:SHOWN_TERMS]] == wanted:
            return tree.digest
    return ""
