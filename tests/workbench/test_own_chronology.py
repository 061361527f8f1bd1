import io
import zipfile
from dataclasses import replace

import pytest
from lxml import etree

import engine
from dashboard.report.document import own_chronology_html, report_html
from dashboard.report.word import as_word
from engine.archive.reading import read_archive
from engine.jobs.pipeline import fit_saved
from engine.workbench import Workbench
from engine.workbench.chronology import own
from engine.workbench.chronology.rows import archive_chronology, by_date
from engine.workbench.exports.tables import write_files

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"


@pytest.fixture
def added(results):
    """Three rows, by date, that were added last first."""
    rows = by_date({row.day: row for row in archive_chronology(Workbench(results), 10)}.values())[:3]
    return [own.add_passage(Workbench(results), row.message.id, row.quotation) for row in reversed(rows)][::-1]


def order(results):
    return [row.id for row in own.own_rows(Workbench(results))]


def test_rows_go_by_date_until_she_moves_them_and_undo_takes_back_one_act(results, added):
    a, b, c = added
    acts = [
        (lambda bench: own.move(bench, c, a), [c, a, b]),
        (lambda bench: own.redate(bench, a, "December 1909"), [c, b, a]),
        (lambda bench: own.remove(bench, b), [c, a]),
    ]
    history = [added]
    for act, expected in acts:
        act(Workbench(results))
        assert order(results) == expected
        history.append(expected)
    assert own.own_rows(Workbench(results))[-1].date == "1909-12"
    for expected in [*history[-2::-1], [b, c], [c], []]:
        last = own.last_act(Workbench(results))
        last.undo(results.run)
        last.undo(results.run)
        assert order(results) == expected
    assert own.last_act(Workbench(results)) is None


def test_two_tabs_lose_nothing_and_her_words_outlive_a_removal(results, added):
    a, b, c = added
    stale = Workbench(results)
    row = own.own_rows(stale)[0]
    row.slot.save(results.run, "note", "The first news")
    own.remove(Workbench(results), a)
    own.move(stale, a, "")
    own.move(stale, c, b)
    assert order(results) == [c, b]
    assert own.add_passage(Workbench(results), row.message.id, row.quotation) == a
    assert [row.words for row in own.own_rows(Workbench(results))] == ["The first news", "", ""]


def test_a_selection_is_quoted_as_the_message_has_it_and_anything_else_is_refused(results):
    bench = Workbench(results)
    (message,) = bench.messages([5])
    words = message.text.split()[2:9]
    own.add_passage(bench, message.id, "\n\n".join(words) + " ")
    (row,) = own.own_rows(Workbench(results))
    assert (row.quotation, row.written, row.begins) == (" ".join(words), message.date, False)
    for passage in ("", "words that it lacks", "x" * 3000):
        with pytest.raises(engine.InputError, match="Select"):
            own.add_passage(bench, message.id, passage)
    with pytest.raises(engine.InputError, match="cannot be read as one date"):
        own.redate(bench, row.id, "soon")


def test_the_rows_are_in_a_refit_and_keep_their_footnotes_where_a_message_is_gone(results, added, store, small):
    before = own.own_table(Workbench(results))
    fit_saved(refit := store.add(results.run, replace(results.settings, hierarchy=False, tau=2, max_iter=3)))
    assert engine.Run(refit.path).table("my_chronology").equals(before)

    settings = engine.Settings(hierarchy=False, max_iter=3)
    fit_saved(shorter := store.add(read_archive(small[small["id"] != before["id"][0]], settings), settings))
    after = own.own_table(Workbench.open(shorter))
    assert after["id"].tolist() == ["", *before["id"][1:]]
    assert after[["day", "quotation"]].equals(before[["day", "quotation"]])
    assert after["footnote"][0] == before["footnote"][0]


def parts(word_file):
    with zipfile.ZipFile(io.BytesIO(word_file)) as packed:
        return {name: etree.fromstring(packed.read(name)) for name in packed.namelist()}


def texts(element):
    return "".join(text.text or "" for text in element.iter(f"{W}t"))


def test_word_has_a_real_footnote_for_every_quotation_and_her_words_stay_text(results, added):
    own.own_rows(Workbench(results))[0].slot.save(results.run, "note", "<b>Mine</b> & \x0b{{ 1 }}\nA second line")
    bench = Workbench(results)
    rows = own.own_rows(bench)
    word = parts(as_word(own_chronology_html(bench)))
    footnotes = {note.get(f"{W}id"): texts(note).strip() for note in word["word/footnotes.xml"]}
    _, *paragraphs = word["word/document.xml"].iter(f"{W}p")
    for row, paragraph in zip(rows, paragraphs, strict=True):
        assert row.quotation in texts(paragraph)
        assert footnotes[paragraph.find(f".//{W}footnoteReference").get(f"{W}id")] == row.citation.text
    assert "<b>Mine</b> &  {{ 1 }}A second line" in texts(paragraphs[0])
    assert paragraphs[0].find(f".//{W}br") is not None


def test_the_report_for_word_has_the_web_pages_footnotes_and_tables(results, added):
    page = report_html(Workbench(results))
    word = parts(as_word(page))
    document = word["word/document.xml"]
    called = [call.get(f"{W}id") for call in document.iter(f"{W}footnoteReference")]
    assert called == [str(number + 1) for number in range(page.count(b'<li id="footnote-'))]
    assert len(document.findall(f".//{W}tbl")) == page.count(b"<table>")
    assert all(cell.find(f"{W}p") is not None for cell in document.iter(f"{W}tc"))
    assert "My chronology" in texts(document) and "Methods" in texts(document)


def test_an_export_writes_over_its_own_word_file_and_not_over_one_that_she_has_saved(results, tmp_path):
    files = {"report.docx": as_word(report_html(Workbench(results))), "days.csv": b"day,messages\n"}
    for _ in range(2):
        write_files(files, tmp_path / "out")
    with zipfile.ZipFile(tmp_path / "out/report.docx", "w") as saved:
        saved.writestr("word/document.xml", "Her own")
    with pytest.raises(engine.InputError, match="would be lost"):
        write_files(files, tmp_path / "out")
