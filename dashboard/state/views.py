"""Every view, with its address and its state. They stand together so that any page can link to any other."""

from dataclasses import dataclass
from typing import ClassVar, Literal

from dashboard.state.parameters import State, Target


@dataclass(frozen=True)
class View(State):
    path: ClassVar[str]
    title: ClassVar[str]
    run: str = ""

    @classmethod
    def link(cls, **values: object) -> Target:
        """Make a link to this view from another. The run goes with it, and so do the narrowing and the search."""
        return {"page": cls.path} | cls.change(**values)


@dataclass(frozen=True)
class Part(State):
    """The narrowing: some values of a column, a period, or both."""

    by: str = ""
    is_: tuple[str, ...] = ()
    from_: str = ""
    to: str = ""


@dataclass(frozen=True)
class OpenMessage(State):
    """The open message. `hit` is the offset that it opens on, "subject", or a passage such as "120-260"."""

    message: str = ""
    mend: str = ""
    hit: str = ""


@dataclass(frozen=True)
class Listing(State):
    """A list of messages or of anything else that has pages."""

    p: int = 1
    order: str = ""
    within: str = ""
    opened: OpenMessage = OpenMessage()


@dataclass(frozen=True)
class ArchiveView(View):
    path = ""
    title = "Archive"
    of: Literal["", "run"] = ""  # the chosen run, even if an upload is in hand
    mending: str = ""
    find: str = ""
    files: int = 1  # the pages of the files in hand, and of the doubtful dates
    dates: int = 1
    listing: Listing = Listing()


@dataclass(frozen=True)
class CoverageView(View):
    path = "coverage"
    title = "Coverage"
    rows: str = ""


@dataclass(frozen=True)
class RunsView(View):
    path = "runs"
    title = "Runs"


@dataclass(frozen=True)
class FitView(View):
    path = "fit"
    title = "Fit"
    of: Literal["", "run"] = ""  # the chosen run, even if an upload is in hand


@dataclass(frozen=True)
class CompareView(View):
    path = "compare"
    title = "Compare"
    with_: tuple[str, ...] = ()  # the other runs


@dataclass(frozen=True)
class EventsView(View):
    path = "events"
    title = "Events"
    interval: int | None = None
    story: int | None = None
    quiet: int | None = None
    storyline: int | None = None
    spike: int | None = None  # an interval of the preview
    decay: Literal["", "exponential", "linear", "step"] = ""  # this and `tau` are previewed, if they are not the fit's
    tau: int = 0
    list: str = ""
    lines: int = 0  # the page of the list; by default, the one with what is open
    sender: str = ""  # whose quiet episodes are listed
    measure: Literal["strength", "eventness"] = "strength"
    view: str = ""
    split: str = ""
    part: Part = Part()
    listing: Listing = Listing()


@dataclass(frozen=True)
class ChronologyView(View):
    path = "chronology"
    title = "Chronology"
    q: str = ""
    storyline: str = ""
    rows: str = ""
    sort: str = ""
    day: str = ""  # lists the messages that speak of it
    edit: str = ""  # one of the reader's own rows
    part: Part = Part()
    listing: Listing = Listing()


@dataclass(frozen=True)
class TopicsView(View):
    path = "topics"
    title = "General topics"
    topic: str = ""
    terms: str = ""
    view: Literal["", "overview"] = ""
    listing: Listing = Listing()


@dataclass(frozen=True)
class HierarchyView(View):
    path = "hierarchy"
    title = "Hierarchy"
    topic: str = ""
    parent: str = ""
    view: str = ""
    listing: Listing = Listing()


@dataclass(frozen=True)
class PersonView(View):
    """A list to choose from, beside the page of one name."""

    sender: str = ""  # whose entity topic is shown
    tab: str = ""
    terms: str = ""
    find: str = ""  # narrows the list
    other: str = ""  # finds a name to merge with
    listing: Listing = Listing()


@dataclass(frozen=True)
class PeopleView(PersonView):
    path = "people"
    title = "People"
    name: str = ""  # any of its forms
    kind: str = ""
    names: int = 1  # the page of their list


@dataclass(frozen=True)
class SendersView(PersonView):
    path = "entities"
    title = "Senders"
    view: Literal["", "overview"] = ""
    senders: int = 1  # the page of their list


@dataclass(frozen=True)
class CorrespondentsView(View):
    path = "correspondents"
    title = "Correspondents"
    find: str = ""
    between: tuple[str, ...] = ()  # two names, whose exchange is open
    part: Part = Part()
    listing: Listing = Listing()


@dataclass(frozen=True)
class SearchView(View):
    path = "search"
    title = "Search"
    q: str = ""
    like: str = ""  # without a query, a message whose likes are listed
    view: str = ""
    sort: Literal["date", "left", "right"] = "date"
    split: str = ""
    part: Part = Part()
    listing: Listing = Listing()


@dataclass(frozen=True)
class TrendsView(View):
    path = "trends"
    title = "Trends"
    q: str = ""  # with semicolons between searches
    as_: Literal["share", "count"] = "share"
    part: Part = Part()


@dataclass(frozen=True)
class GroupA(Part):
    prefix = "a_"
    storyline: str = ""


@dataclass(frozen=True)
class GroupB(GroupA):
    prefix = "b_"


@dataclass(frozen=True)
class ContrastView(View):
    path = "contrast"
    title = "Contrast"
    q: str = ""
    a: GroupA = GroupA()
    b: GroupB = GroupB()
    word: str = ""
    pa: int = 1  # the pages of each group's passages
    pb: int = 1
    part: Part = Part()
    opened: OpenMessage = OpenMessage()


@dataclass(frozen=True)
class NotebookView(View):
    path = "notebook"
    title = "Notebook"
    attach: str = ""
    tag: str = ""
    listing: Listing = Listing()


@dataclass(frozen=True)
class GlossaryView(View):
    path = "glossary"
    title = "Glossary"


# The navigation. An entry leads to its first view, whose heading offers the others.
ENTRIES: dict[str, list[type[View]]] = {
    "Archive": [ArchiveView, CoverageView, RunsView],
    "Fit": [FitView, CompareView],
    "Events": [EventsView, ChronologyView],
    "Topics": [TopicsView, HierarchyView],
    "People": [PeopleView, SendersView, CorrespondentsView],
    "Search": [SearchView, TrendsView, ContrastView],
    "Notebook": [NotebookView],
    "Glossary": [GlossaryView],  # set apart at the end, as help
}
VIEWS = {view.path: view for views in ENTRIES.values() for view in views}
# What a link takes to another view, if that view has it and the link does not say otherwise.
CARRIED = ["run", "q", *Part.parameters()]


def entry_of(view: View) -> str:
    return next(entry for entry, views in ENTRIES.items() if type(view) in views)
