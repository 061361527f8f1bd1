"""A list of messages with their best passages, a page at a time."""

from markupsafe import Markup
from streamlit.delta_generator import DeltaGenerator

from dashboard.components import controls, message_dialog, widgets
from dashboard.components.query_hints import hint_at_operators
from dashboard.markup import joined, link, marked, note, row, table, tag
from dashboard.state.parameters import State
from dashboard.state.views import Listing, OpenMessage
from engine.archive import place_of
from engine.errors import InputError
from engine.runs.schema import Described, Message
from engine.workbench import Ranking, Workbench
from engine.workbench.messages import rankings
from engine.workbench.messages.reading import Marks, marks_of

_PAGE = 10
_MEASURES = {"relevance": ".1f", "match": ".0%", "hits": ",.0f"}
_LONGEST_SUBJECT = 160
_FILTER = {"placeholder": "Filter by words", "width": 180, "label_visibility": "collapsed"}


def show_filterable(
    bench: Workbench, ranking: Ranking, marks: Marks, listing: Listing, line: DeltaGenerator, *, searchable: bool = True
) -> None:
    """`line` is a horizontal container with room for the controls."""
    with line:
        order = controls.segments("Order", listing, "order", {order: order for order in ("Best first", "By date")})
        words = searchable and controls.text("Filter", listing, "within", **_FILTER)
    if order == "By date":
        ranking = rankings.by_date(bench, ranking)
    shown = ranking
    if words and ranking:
        try:
            query = bench.query(words, filtering=True)
        except InputError as error:
            widgets.notice(error.remark.plain, "error")
        else:
            hint_at_operators("within", query)
            shown = rankings.filtered(bench, ranking, query)
            if query.words:
                marks = Marks(query.hits_in, {})
    message_dialog.show(bench.run, shown, ranking)  # a headline's message may be one that the filter leaves out
    list_messages(bench, shown, marks, listing)


def show_messages_of(bench: Workbench, thing: Described, listing: Listing) -> None:
    show_messages(bench, rankings.messages_of(bench, thing), marks_of(bench, thing), listing)


def show_messages(bench: Workbench, ranking: Ranking, marks: Marks, listing: Listing) -> None:
    message_dialog.show(bench.run, ranking)
    list_messages(bench, ranking, marks, listing)


def list_messages(bench: Workbench, ranking: Ranking, marks: Marks, state: State, side: str = "") -> None:
    """Show one page of a list. `side` tells apart two that stand beside each other."""
    if not ranking:
        widgets.notice("No message is left to show. Widen the choice, or clear the filter.")
        return
    places, paging = controls.paged(len(ranking), _PAGE, "message", state, f"p{side}")
    css = "messages narrow" if side else "messages"
    widgets.linked(f"messages{side}", table(*message_rows(bench, ranking[places], marks), css), paging)


def message_rows(bench: Workbench, shown: Ranking, marks: Marks) -> tuple[list[str], list[Markup]]:
    """Give a list's headings, and its rows."""
    form = _MEASURES.get(shown.measure)
    has_parties = bool({"author", "recipient"} & {*bench.archive["categories"]})  # not a diary's writer on every line
    rows = []
    for message, score in zip(bench.messages(shown.positions.tolist()), shown.scores, strict=True):
        target = OpenMessage.change(message=message.id)
        title, passage = _title_and_passage(message, marks)
        noted = bench.notebook.written_on(message)
        star = noted.get("starred") and tag("span", "★ ", css="star", title="Starred")
        recipient = tag("div", "to ", message.recipient, css="faint") if message.recipient else None
        cells = [
            form and tag("span", format(score, form), css="whole"),
            tag("span", message.listed_date if title else link(target, message.listed_date), css="whole"),
            has_parties and tag("div", message.author, recipient, css="parties"),
            joined("", [star, title and link(target, title), passage, note(noted.get("note", ""))]),
        ]
        rows.append(row(*filter(None, cells), target=target))
    headings = [form and shown.measure.title(), "Date", "Sender" if has_parties else "", "Subject and best passage"]
    return list(filter(None, headings)), rows


def _title_and_passage(message: Message, marks: Marks) -> tuple[str, Markup | None]:
    """A message that is all subject, as a headline is, has its words marked in the title."""
    if not message.text:
        return message.subject, tag("div", f"No text ({place_of(message.file, message.row)})", css="faint")
    passage = marked(marks.passage(message))
    if message.text == message.subject:
        return passage, None
    cut = "…" if len(message.subject) > _LONGEST_SUBJECT else ""
    return message.subject[:_LONGEST_SUBJECT] + cut, tag("div", passage, css="passage", dir="auto")
