"""What databases and apps export: ProQuest, Trove, Day One, Signal and WhatsApp."""

import json

import pytest

from engine.archive.messages import DOUBT

RESULTS = """article_id,title,date,page,newspaper_id,newspaper_title,snippet,text
81,THE GALE.,1894-01-27,2,9,The Advocate,High wind all ...,text/18940127-9-81.txt
82,FARM NOTES.,1894-02-03,4,9,The Advocate,The carrier ...,
"""


def test_a_proquest_article_keeps_paragraphs_that_look_like_fields(read, shown):
    articles = [
        "Full text: The pier is shut.\n\nUpdate: It is open again.\nCREDIT: Nora Pellam\n\nSubject: Piers",
        "Abstract: A gale struck.\n\nFull text: Not available.",
    ]
    details = "Publication title: Courier; Wexcombe\n\nPublication date: Ju n 14, 2021\n\nProQuest\xa0document ID: 1"
    download = "".join(f"{'_' * 60}\n\nThe pier\n\n{article}\n\n{details}\n\n" for article in articles)
    assert shown(read(download.replace("\n", "\r\n"), "ProQuestDocuments-2022-03-11.txt")) == [
        ("2021-06-14", "Courier", "The pier is shut.\nUpdate: It is open again."),
        ("2021-06-14", "Courier", "A gale struck."),
    ]


@pytest.mark.parametrize("results", [RESULTS, "sep=,\n" + RESULTS.replace("article_id", "Article ID")])
def test_a_trove_harvest_has_each_article_once_and_says_which_are_snippets(read, shown, zipped, results):
    files = {
        "h/results.csv": results,
        "h/results.ndjson": '{"date": "1894-01-27", "snippet": "High wind all night took the ..."}\n' * 2,
        "h/text/18940127-9-81.txt": "High wind all night.",
    }
    archive = read(zipped(files), "trove.zip")
    assert shown(archive, "id author text") == [
        ("81", "The Advocate", "High wind all night."),
        ("82", "The Advocate", "The carrier ..."),
    ]
    assert "(1) have only their snippets" in archive.remarks[0]


def test_a_file_that_is_only_named_like_troves_is_a_document(read, shown):
    assert shown(read("High wind.", "18940127-9-81.txt"), "date text") == [("1894-01-27", "High wind.")]


@pytest.mark.parametrize(
    ("zone", "day", "doubted"),
    [
        ("America\\/Chicago", "2022-03-13", False),
        ("GMT-0500", "2022-03-13", False),
        ("Asia/Tokyo", "2022-03-14", False),
        ("Nowhere", "2022-03-14", True),
    ],
)
def test_a_day_one_entry_has_the_writers_own_day(read, shown, zone, day, doubted):
    text = "# Gale\n![](dayone-moment:/video/A1)The thatch is off\\. \\(All of it\\!\\)"
    entry = {"uuid": "A", "creationDate": "2022-03-14T02:10:00Z", "timeZone": zone, "text": text}
    archive = read(json.dumps({"entries": [entry]}), "Journal.json")
    assert shown(archive, "date text") == [(day, "Gale\nThe thatch is off. (All of it!)")]
    assert (DOUBT in archive.metadata) == doubted


def test_a_signal_export_without_json_is_read_once(read, shown, zipped):
    page = '<p><time datetime="2023-03-14">Nora</time> Gate</p><p><time datetime="2023-03-15">Me</time> Yes</p>'
    chat = "[2023-03-14 10:20:00] Nora: Gate\n[2023-03-15 10:20:00] Me: Yes\n"
    archive = read(zipped({"Nora/chat.md": chat, "Nora/index.html": page}), "chats.zip")
    assert shown(archive) == [("2023-03-14", "Nora", "Gate"), ("2023-03-15", "Me", "Yes")]


def test_an_iphones_notices_are_known_by_their_mark_and_not_their_words(read, shown):
    lines = ["Garten: \u200eNora hat die Gruppe erstellt"] * 5 + ["Owen: Nora added you"]
    archive = read("".join(f"[14.03.23, 09:00:01]\xa0{line}\n" for line in lines), "_chat.txt")
    assert shown(archive) == [("2023-03-14", "Owen", "Nora added you")]
