"""What a line says of its date."""

import pytest

from engine.archive.editions.datelines import read_dateline


@pytest.mark.parametrize(
    ("line", "parts", "place"),
    [
        ("SALTBY, _6th January 1854._", (1854, 1, 6, None), "SALTBY"),
        ("13 Quay Street, Friday (May 17).", (0, 5, 17, 4), "13 Quay Street"),
        ("No. 5, May 17, 1850", (1850, 5, 17, None), "No. 5"),
        ("À Morlaix, ce 1er juin 1674.", (1674, 6, 1, None), "À Morlaix"),
        ("Brest, mercredi soir, 16 févr. 1831", (1831, 2, 16, 2), "Brest"),
        ("_Kiel_, d. 11ten Octbr. 1818.", (1818, 10, 11, None), "Kiel"),
        ("Kiel, den 6. 8bre 1842.", (1842, 10, 6, None), "Kiel"),
        ("Kiel, 5. Mai 14", (14, 5, 5, None), "Kiel"),
        ("SALTBY, Apl. 22, '76.", (76, 4, 22, None), "SALTBY"),
        ("Saltby, Saturday, 23 August, 1777, 4 o'clock.", (1777, 8, 23, 5), "Saltby"),
        ("Saltby, [July] 14th [1857].", (1857, 7, 14, None), "Saltby"),
        ("12 February, 1720-1.", (1721, 2, 12, None), ""),
        ("17., 18. März.", (0, 3, 17, None), ""),
        ("30 Dec. to 2 Jan. 1834", (1833, 12, 30, None), ""),
        ("Brest, 26 ou 27 janvier 1857.", (1857, 1, 0, None), "Brest"),
        ("Riga, ce 8/20 novembre 1846.", (1846, 11, 20, None), "Riga"),
        ("Riga, 7 juillet/25 juin 1858.", (1858, 7, 7, None), "Riga"),
        ("Xmas Eve, 1914.", (1914, 12, 24, None), ""),
    ],
)
def test_a_date_on_a_line_of_its_own(line, parts, place):
    dateline = read_dateline(line)
    assert (dateline.year, dateline.month, dateline.day, dateline.weekday) == parts
    assert (dateline.place, dateline.rest, dateline.is_loose) == (place, "", False)


@pytest.mark.parametrize(
    ("opening", "parts"),
    [
        ("_Tuesday, 8 P.M., August 18th._--", (8, 18, 1)),
        ("_Sunday (Advent), November 29th._--", (11, 29, 6)),
        ("Thursday, August 20th, 5 p.m., Saltby.—", (8, 20, 3)),
        ("_Tail-end of Monday, March 8th._--", (3, 8, 0)),
        ("_Mercredi_ 15 _février._--", (2, 15, 2)),
        ("Sonday 2. ", (0, 2, 6)),
        ("_Whit-Monday._--", (0, 0, 0)),
        ("May 5. ", (5, 5, None)),
    ],
)
def test_a_date_that_opens_its_entry(opening, parts):
    text = "12 barges were received at the lock, and the pilots would take none of them through. " * 2
    dateline = read_dateline(opening + text)
    assert (dateline.month, dateline.day, dateline.weekday) == parts
    assert (dateline.rest, dateline.is_loose) == (text, False)


@pytest.mark.parametrize(
    "line",
    ["On May 5. we sailed", "We sailed on 5 May 1850.", "Received 5 May 1850", "In June, 1841, he writes again.", "12"],
)
def test_a_sentence_with_a_date_in_it_is_no_plain_dateline(line):
    dateline = read_dateline(line)
    assert not dateline.is_clear
