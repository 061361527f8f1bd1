"""Phrases and dates as the reader sees them."""

from collections.abc import Iterable
from datetime import date
from statistics import median

from babel import Locale

from engine.archive import MONTHS
from engine.errors import InputError
from engine.jobs import Needs, Resources
from engine.runs.schema import METADATA_PREFIX, Described, Effect, HierarchySummary
from engine.settings import Interval, Settings
from engine.workbench import CHANCE, FAIR, FIRM, FRAGILE, ORDINARY, TIME, Ranking, Workbench, folded, same_word
from engine.workbench.chronology.rows import Row
from engine.workbench.events.storylines import Storyline
from engine.workbench.exports.citations import cited_date
from engine.workbench.periods import Periods

ENDINGS = {
    "converged": "The fit has settled.",
    "limit": "The fit reached its limit of iterations before it settled.",
    "stopped": "The fit was stopped early, and what it had learned was kept.",
}
DECAY_LABEL = "How an event fades (decay function)"
TAU_LABEL = "How long an event lingers (τ)"
TIME_SCALE_USES = {
    "sudden": "Outbreaks: a coup, a fire, a death.",
    "lingering": "Affairs that take a while to die down.",
    "slow-burning": "Long crises and negotiations.",
}
STRENGTH = (
    "Strength is how far an interval's words, and those that follow as the event fades, exceed their usual rate. "
    "What the model puts down to routine topics, a sender's habits or an earlier event does not count."
)
FAMILIES = {"event": "An event", "entity": "The sender's habits", "general": "General topics"}
LINE = "Spikes above the dotted line stand out."
GRADE_LABELS = {
    FIRM: "firm",
    FAIR: "fair",
    FRAGILE: "fragile",
    ORDINARY: "no more than usual",
    CHANCE: "could be chance",
}
ANOTHER_VERSION = "This run was ranked by another version of the program, which may have measured strength otherwise."


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def findable(name: str) -> str:
    """Add a name's spelling without accents, since Streamlit's lists match only what they show."""
    plain = " ".join(folded(name).split())
    is_accented = any(letter.isalpha() and not letter.isascii() for letter in name)
    return f"{name} ({plain})" if is_accented and plain.isascii() else name


def duration(seconds: float) -> str:
    return plural(max(1, round(seconds)), "second") if seconds < 90 else plural(round(seconds / 60), "minute")


def time_left(seconds: float) -> str:
    return f"about {duration(seconds)} left"


def describe_needs(needs: Needs, resources: Resources) -> str:
    time = duration(float(f"{needs.seconds:.1g}"))
    said = f"Finding the events should take about {time} and {needs.memory / 1e9:.1f} GB of memory."
    if resources.scheduler:
        return f"{said} That is for this computer alone; the cluster will share the work."
    if needs.spills(resources):
        said += f" With {resources.memory / 1e9:.1f} GB to use, it will keep its parts on disk"
        said += f", which is slower and needs about {needs.memory_with_disk / 1e9:.1f} GB."
    return said


def period(start: str, interval: Interval | None) -> str:
    """An interval by its first day, as briefly as its length allows: "14 Jul 1958", "Jul 1958", "1958"."""
    if interval is None:
        return f"interval {start}"
    day = date.fromisoformat(start)
    month = f"{MONTHS[day.month - 1][:3].title()} {day.year}"
    if interval == "quarter":
        return f"{MONTHS[day.month - 1][:3].title()}–{MONTHS[day.month + 1][:3].title()} {day.year}"
    return {"month": month, "year": str(day.year)}.get(interval, f"{day.day} {month}")


def date_in_words(day: int, precision: str) -> str:
    return cited_date({"day": day, "precision": precision})


def whose_words(bench: Workbench, row: Row) -> str:
    """Name a row's sender, unless one wrote everything, and the day of writing if that is not the row's."""
    author = row.message.author if "author" in bench.archive["categories"] else ""
    written = f"written on {date_in_words(row.message.day, row.precision)}"
    return ", ".join(filter(None, [author, "" if row.day == row.message.day else written]))


def period_title(start: str, interval: Interval | None) -> str:
    name = period(start, interval)
    return f"Week of {name}" if interval == "week" else name[0].upper() + name[1:]


def span(start: str, end: str, interval: Interval | None) -> str:
    """From the first day of one interval to the last of another: "22 Oct to 11 Nov 1956"."""
    if interval == "week":
        end = date.fromordinal(min(date.fromisoformat(end).toordinal() + 6, date.max.toordinal())).isoformat()
    first = period(start, interval)
    last = period(end, interval)
    if first == last:
        return first
    words = first.split()
    ending = last.split()
    while len(words) > 1 and words[-1] == ending.pop():
        words.pop()
    return f"{' '.join(words)} to {last}"


def dates_of(bench: Workbench, line: Storyline) -> str:
    return span(line.stories[0].start, bench.events[line.last_interval].start, bench.interval)


def period_names(periods: Periods) -> list[str]:
    """Name each period. The first and the last may be cut short, so their days are given."""
    pairs = list(zip(periods.starts, periods.ends, strict=True))
    if periods.unit is None:
        return [span(start, end, None) for start, end in pairs]
    names = [period_title(start, periods.unit) for start, _ in pairs]
    names[0], names[-1] = span(*pairs[0], "day"), span(*pairs[-1], "day")
    return names


def period_length(periods: Periods) -> str:
    intervals = int(periods.last_days[0] - periods.first_days[0]) + 1
    return f"a {periods.unit}" if periods.unit else plural(intervals, "interval")


def off_the_timeline(bench: Workbench, found: Ranking) -> str:
    """Say how many of the messages no chart shows, if any."""
    count = bench.off_timeline(found.positions)
    return f"{count:,} of them off the timeline" if count else ""


def describe_settings(settings: Settings) -> str:
    parts = [
        settings.interval and f"by {settings.interval}",
        settings.time_scale,
        f"{settings.decay} decay",
        f"lasting {plural(settings.tau, settings.interval or 'interval')} (τ)",
        f"{settings.topics} topics",
        f"seed {settings.seed}",
        "the paper's settings" if settings.preset == "paper" else "",
        "with subjects" if settings.include_subject else "",
        "by lemma" if settings.lemmas else "",
        f"{plural(len(settings.stop_words), 'word')} ignored" if settings.stop_words else "",
    ]
    return ", ".join(filter(None, parts))


def headline(terms: Iterable[str], count: int) -> str:
    """The first few terms, without second forms of a word: "hungarian, legation", not "hungarian, hungary"."""
    chosen: list[str] = []
    for term in terms:
        if len(chosen) < count and not any(same_word(term.lower(), other.lower()) for other in chosen):
            chosen.append(term)
    return ", ".join(chosen)


def title_of(thing: Described, count: int) -> str:
    """Give the name that the reader gave it, or else its first terms."""
    return thing.name or headline(thing.terms, count)


def column_label(column: str) -> str:
    return {"author": "sender"}.get(column, column.removeprefix(METADATA_PREFIX))


def feature_label(effect: Effect) -> str:
    if effect.value:
        return f"{effect.column}: {effect.value}"
    return "later dates" if effect.column == TIME else f"higher {effect.column}"


def describe_hierarchy(summary: HierarchySummary, messages: int) -> str:
    settings = summary["settings"]
    said = f"The hierarchy has {settings['hierarchy_topics']} topics"
    said += f" under {plural(settings['parents'], 'parent')}." if summary["has_tree"] else "."
    if summary["learned_from"] < messages:
        said += f" It was learned from a random {summary['learned_from']:,} of the {messages:,} messages."
    if summary["stopped"]:
        said += " It was stopped early."
    return f"{said} {summary['remark']}".strip()


def language_name(code: str) -> str:
    return str(Locale("en").languages.get(code, code))


def nothing_stands_out(bench: Workbench) -> str:
    """Word the finding, and what to try."""
    settings = bench.settings
    sizes = [event.messages for event in bench.events if event.messages]
    has_leads = any(quiet.messages and not quiet.hidden for quiet in bench.quiet_episodes.values())
    leads = " The quiet episodes may give leads." if has_leads else ""
    advice = f"A longer interval may gather more evidence.{leads}"
    if longer := bench.summary["longer_interval"]:
        advice = f"By {longer}, something does: fit again with that interval."
    elif median(sizes) < 2:
        advice = (
            f"Most {settings.interval or 'interval'}s hold one message at most, and a spike needs two that agree. "
            "If the documents are long, give each section or entry a row of its own."
        )
    elif settings.preset == "paper":
        advice = "The paper's priors leave a small archive's events no words: fit again with those for real archives."
    elif not bench.run.is_of_another_version:
        advice = f"Longer intervals show nothing either.{leads}"
    return f"Nothing stands out: no spike beats the same messages with their dates shuffled. {advice}"


def describe_agreement(letter: str, correlation: float) -> str:
    """How far a run's timeline follows that of run A."""
    if correlation >= 0.9:
        verdict = "is nearly the same as"
    elif correlation >= 0.7:
        verdict = "is much like"
    else:
        verdict = "differs from"
    return f"{letter}'s timeline {verdict} A's (correlation {correlation:.2f})."


def explain(error: InputError | OSError) -> str:
    if isinstance(error, InputError):
        return error.remark.plain
    return f"A file could not be read or saved ({error.strerror}). Check the disk's free space, and try again."
