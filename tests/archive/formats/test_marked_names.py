import pandas as pd

from engine.analysis.names.finding import find_names
from engine.archive.messages import MARKED_NAMES

LISTS = """<listPerson><person xml:id="a"><persName>Dulles, Allen</persName></person>
<person xml:id="f"><persName>Dulles, John Foster</persName></person></listPerson>"""


def letter(body, back=""):
    sent = '<correspAction type="sent"><date when="1958-07-14"/></correspAction>'
    header = f"<teiHeader><correspDesc>{sent}</correspDesc></teiHeader>"
    return f"<TEI>{header}<text><body><p>{body}</p></body><back>{back}</back></text></TEI>"


def mentions(archive, language="de"):
    table = pd.DataFrame({"text": archive.messages["text"], "marked": archive.metadata[MARKED_NAMES]})
    found = find_names(lambda: [table], {}, [language])
    rows = found.mentions.astype({"form": "str"}).merge(found.forms)
    return [(row.position, row.start, row.written, row.form, row.kind) for row in rows.itertuples()]


def test_an_edition_tells_namesakes_apart_and_its_notes_name_nobody(read):
    body = (
        'Dulles? <persName ref="#a">Dulles</persName> und <rs type="person" ref="#f">Dulles</rs>'
        '<note><persName ref="#a">Allen</persName></note> in <placeName>Wien</placeName>, <rs type="work">Reigen</rs>.'
    )
    assert mentions(read(letter(body, LISTS), "a.xml")) == [
        (0, 8, "Dulles", "Dulles, Allen", "person"),
        (0, 19, "Dulles", "Dulles, John Foster", "person"),
        (0, 29, "Wien", "Wien", "place"),
    ]


def test_a_list_in_another_file_names_them_and_a_pointer_to_nothing_still_tells_them_apart(read):
    body = '<rs type="person" ref="people.xml#a #f">Die Brüder</rs> und <persName key="x9">Hugo</persName>'
    found = mentions(read({"a.xml": letter(body), "people.xml": LISTS}))
    assert [form for *_, form, _ in found] == ["Dulles, Allen", "Dulles, John Foster", "#x9"]


def test_two_people_of_one_name_in_a_list_stay_two(read):
    body = '<persName ref="#a">Vater</persName> und <persName ref="#f">Sohn</persName>'
    found = mentions(read(letter(body, LISTS.replace("John Foster", "Allen")), "a.xml"))
    assert [form for *_, form, _ in found] == ["Dulles, Allen (a)", "Dulles, Allen (f)"]


def test_the_rules_fill_in_around_the_marks_and_a_careless_mark_makes_no_person(read):
    body = 'Then <persName ref="#a">Dulles</persName> waited at Ilkley while <persName>NATO</persName> debated longer.'
    found = mentions(read(letter(body, LISTS), "a.xml"), "en")
    assert [kind for *_, kind in found] == ["person", "place", "other"]


def test_each_entry_of_a_diary_has_its_own(read):
    entries = "".join(
        f'<div type="entry"><head><date when="1900-01-0{day}">{day}. Januar</date></head>'
        f'<p>Am Abend mit <persName ref="#p{day}">Hugo</persName> {day} Stunden gesprochen.</p></div>'
        for day in range(1, 7)
    )
    found = mentions(read(f"<TEI><text><body>{entries}</body></text></TEI>", "diary.xml"))
    assert [(position, form) for position, _, _, form, _ in found] == [(day, f"#p{day + 1}") for day in range(6)]


def test_an_edition_that_marks_no_names_has_no_such_column(read):
    assert MARKED_NAMES not in read(letter("Nichts."), "a.xml").metadata
