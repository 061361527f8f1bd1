"""What a fit of an archive or of a run's messages will need. It is rougher before the words are counted."""

from engine.archive.dates.days import known_days
from engine.archive.messages import Archive
from engine.capsule.needs import Needs, Size, estimate_needs
from engine.capsule.presets import default_topics
from engine.runs.folder import RunFolder
from engine.runs.formats import load_corpus
from engine.runs.saved_messages import SavedMessages
from engine.settings import Settings
from engine.threads import cores

# A (message, term) pair for about this many characters of text: 9 in headlines, 16 in telegrams.
_CHARACTERS_A_CELL = 12
_DAYS = {"day": 1, "week": 7, "month": 30, "quarter": 91, "year": 365}


def needs_of(source: Archive | RunFolder, settings: Settings) -> Needs:
    size = _size_of(source, settings)
    topics = settings.topics or default_topics(settings.preset, size.messages)
    return estimate_needs(size, topics, settings.tau, settings.threads or cores())


def _size_of(source: Archive | RunFolder, settings: Settings) -> Size:
    if isinstance(source, Archive):
        dated = source.messages
        characters = int(dated["text"].str.len().sum())
    elif source.has("corpus"):
        return Size.of(load_corpus(source.stage("corpus")))
    else:
        saved = SavedMessages(source)
        dated = saved.columns("day", "precision")
        characters = saved.about["characters"]
    days = known_days(dated)
    intervals = int(days.max() - days.min()) // _DAYS[settings.interval or "day"] + 1
    return Size.guess(len(dated), characters // _CHARACTERS_A_CELL, intervals)
