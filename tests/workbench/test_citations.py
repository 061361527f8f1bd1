import pandas as pd
import pytest

from engine import Settings
from engine.archive.reading import read_archive
from engine.workbench.exports.citations import Source, as_ris, citation, guess_citing

LETTER = {"id": "7", "day": 715_000, "precision": "day", "author": "Ann", "recipient": "Tom", "subject": "Rain"}
OPENING = "Ann to Tom, “Rain”, 9 August 1958, "


def footnote(message, citing):
    return citation(message, citing).text


def cited(**columns):
    columns = {f"metadata:{name.replace('_', ' ')}": value for name, value in columns.items()}
    return LETTER | columns, guess_citing(list(columns))


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({}, "7."),
        (
            {"source": "Source: Files of J. Roe, 783A.00/6–2058. Secret. To Cairo.", "Volume": "XI", "document": "101"},
            "Files of J. Roe, 783A.00/6–2058, XI, document 101.",
        ),
        ({"source": "[Extract.]", "volume": "1862", "document": "3"}, "1862, document 3."),
        (
            {"Archive": "Bodleian Library", "Collection": "Harrack Papers", "Box": "4", "Folder": "5"},
            "Bodleian Library, Harrack Papers, box 4, folder 5.",
        ),
        ({"collection": "Harrack Papers", "box": "Box 4", "source": "Bodleian"}, "Bodleian, Harrack Papers, Box 4."),
    ],
)
def test_a_footnote_takes_what_the_columns_offer(columns, expected):
    assert footnote(*cited(**columns)) == OPENING + expected


def test_a_subject_that_names_the_parties_stands_for_them():
    assert footnote(LETTER | {"subject": "From Ann to Tom"}, guess_citing([])) == "From Ann to Tom, 9 August 1958, 7."


def test_a_fixed_text_serves_where_no_column_does():
    message, citing = cited(box="4")
    citing["volume"] = Source("", "The Harrack Letters")
    assert footnote(message, citing) == OPENING + "box 4, The Harrack Letters."


def test_ris_has_a_line_for_each_sender_and_zoteros_tags_for_the_archive_and_the_call_number():
    message, citing = cited(source="Bodleian", Call_Number="MS 12")
    message |= {"author": "Roe, Ann; Doe, Jo", "date": "1958-08-09", "note": "", "footnote": ""}
    lines = as_ris(pd.DataFrame([message]), citing).decode().splitlines()
    assert {"AU  - Roe, Ann", "AU  - Doe, Jo", "DB  - Bodleian", "CN  - MS 12"} <= set(lines)


@pytest.mark.parametrize(
    ("subject", "opening"),
    [
        ("Diary, 9 August 1958", "Ann to Tom, “Diary”"),
        ("To Tom [9 August 1958]", "Ann to Tom"),
        ("Ann an Tom, 9. 8. 1958", "Ann to Tom"),
        ("The storm of 2 August 1958", "Ann to Tom, “The storm of 2 August 1958”"),
    ],
)
def test_the_date_is_given_once(subject, opening):
    assert footnote(LETTER | {"subject": subject}, guess_citing([])) == f"{opening}, 9 August 1958, 7."


def test_a_printed_letter_has_its_place_edition_editor_volume_and_number():
    message, citing = cited(place="Saltby", edition="The Roe Letters", editor="Jo Doe", volume="2", number="14")
    assert citation(message | {"author": "Roe, A. B.", "subject": ""}, citing) == (
        "A. B. Roe to Tom, Saltby, 9 August 1958, in The Roe Letters, ed. Jo Doe, vol. 2, document 14.",
        "The Roe Letters",
    )


def test_the_address_of_a_document_of_frus_gives_its_series_volume_and_number():
    url = "https://history.state.gov/historicaldocuments/frus1958-60v07p2/d31"
    assert footnote(*cited(url=url, volume_title="Harbours")) == (
        f"{OPENING}in Foreign Relations of the United States, 1958–1960, vol. 7, pt. 2, Harbours, document 31, {url}."
    )


def test_a_tei_header_names_the_edition(tmp_path):
    (path := tmp_path / "letter.xml").write_text(
        """<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc>
        <titleStmt><title>To Tom 9 August 1958</title><editor>Jo Doe</editor></titleStmt>
        <publicationStmt><idno type="URL">https://example.org/7</idno></publicationStmt>
        <seriesStmt><title>The Roe Letters</title><biblScope unit="vol">2</biblScope></seriesStmt></fileDesc>
        <profileDesc><correspDesc><correspAction type="sent"><persName>Ann</persName><placeName>Saltby</placeName>
        <date when="1958-08-09"/></correspAction><correspAction type="received"><persName>Tom</persName></correspAction>
        </correspDesc></profileDesc></teiHeader><text><body><p>It rains.</p></body></text></TEI>"""
    )
    archive = read_archive(path, Settings())
    metadata = archive.metadata.add_prefix("metadata:")
    (message,) = archive.messages.join(metadata).to_dict("records")
    assert footnote(message, guess_citing(list(metadata))) == (
        "Ann to Tom, Saltby, 9 August 1958, in The Roe Letters, ed. Jo Doe, vol. 2, https://example.org/7."
    )


def test_a_name_is_turned_round_only_if_it_surely_is_one_and_an_editions_own_id_is_its_number():
    message, citing = cited(edition="The Roe Letters", heading="To Tom Doe 9 August 1958")
    message |= {"author": "Embassy, Paris", "recipient": "Doe, Tom", "subject": "", "id": "ROE-7"}
    assert footnote(message, citing) == "Embassy, Paris to Tom Doe, 9 August 1958, in The Roe Letters, ROE-7."
