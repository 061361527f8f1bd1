import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.analysis.names.finding import find_names
from engine.analysis.names.persons import same_persons

# It makes a line prose, and gives some ordinary words their small letters.
AFTER = " while other people waited on the hill, with great pleasure."


def index(texts, parties=(), languages=("en",)):
    """Each entry's kind, by its forms."""
    table = pd.DataFrame({"text": pd.array(texts, "str"), "marked": ""})
    found = find_names(lambda: [table], dict.fromkeys(parties, 5), languages)
    for mention in found.mentions.itertuples():
        assert " ".join(texts[mention.position][mention.start : mention.end].split()) == mention.written
    mentioned = found.forms[found.forms["form"].isin(found.mentions["form"])]
    return {"; ".join(sorted(own["form"])): own["kind"].iloc[0] for _, own in mentioned.groupby("entry")}


def prose(*clauses):
    return index([clause + AFTER for clause in clauses for _ in range(3)])


@pytest.mark.parametrize(
    ("clause", "expected"),
    [
        ("Then came Mr. Hill", {"Mr. Hill": "person"}),
        ("I met Sir W. Batten and Sir Richard Ford", {"Sir W. Batten": "person", "Sir Richard Ford": "person"}),
        ("We saw the Lebanese Prime Minister Solh", {"Prime Minister Solh": "person"}),
        ("We saw the Duke of York", {"Duke of York": "person"}),
        ("I dined with my aunt Wight", {"aunt Wight": "person"}),
        ("I wrote to Mr. King and Mrs. May on Monday", {"Mr. King": "person", "Mrs. May": "person"}),
        ("It was General de Gaulle's plan", {"General de Gaulle": "person"}),
        ("Yesterday Chamoun said so", {"Chamoun": "person"}),
        ("We stayed at Ilkley", {"Ilkley": "place"}),
        ("They spoke of Lebanon and of Fleet Street", {"Lebanon": "place", "Fleet Street": "place"}),
        ("It went before the Security Council and NATO", {"Security Council": "other", "NATO": "other"}),
        ("We told FonOff so, and told McClintock", {"FonOff": "other", "McClintock": "person"}),
        ("We asked Señor Núñez", {"Señor Núñez": "person"}),
        ("I had the Pleasure of it in January, and so had the President", {}),
        ("The French said so to the East German side", {}),
        ("It is in the Linn. Soc. paper of Feby last", {}),
    ],
)
def test_a_name_has_its_whole_words_and_its_kind(clause, expected):
    assert prose(clause) == expected


def test_a_sentences_end_parts_two_names_and_a_titles_stop_does_not():
    assert prose("I told Nasser. Chamoun said so to Gen. Chehab", "Then Chamoun said no") == dict.fromkeys(
        ["Nasser", "Chamoun", "Gen. Chehab"], "person"
    )


def test_a_signature_is_a_person():
    assert index([f"Nothing{AFTER}\nKocher"] * 3) == {"Kocher": "person"}


def test_a_surname_that_is_also_a_place_is_both():
    assert prose("We met General Washington", "We stayed at Washington") == {
        "General Washington": "person",
        "Washington": "place",
    }


def test_a_name_without_signs_is_judged_by_the_words_that_this_archive_sets_beside_known_ones():
    ships = [f"We sailed for {land} anchoring" for land in ("Spain", "Portugal", "France", "Italy") for _ in range(60)]
    dinners = [f"I dined with Mr. {name} drinking" for name in ("Povy", "Creed", "Moore", "Wren") for _ in range(60)]
    others = ["We sailed for Tangier anchoring"] * 4 + ["I dined with Balty drinking"] * 4
    found = prose(*ships, *dinners, *others, "We sailed to Tangier anchoring")
    assert (found["Tangier"], found["Balty"]) == ("place", "person")


def test_a_heading_gives_only_the_names_that_are_known_to_be_names():
    texts = ["Rep. Trahan Introduces Bill", "Trahan Applauds Vote", f"It introduces a bill{AFTER}"]
    assert index(texts, ["Lori Trahan"]) == {"Rep. Trahan; Trahan": "person"}


def test_german_gives_no_names_even_among_english_letters():
    german = "Gestern habe ich mit Herrn Bahr das Theater besucht und nicht das Fest in Wien gesehen."
    assert index([german] * 5, languages=["de"]) == {}
    assert index([german, f"We stayed at Ilkley{AFTER}"] * 5, languages=["en", "de"]) == {"Ilkley": "place"}


@pytest.mark.parametrize(
    ("uses", "listed", "expected"),
    [
        ({"Mr. Pierce": 9, "Mrs. Pierce": 8, "Pierce": 3}, [], ["Mr. Pierce", "Mrs. Pierce", "Pierce"]),
        ({"Mrs. Knipp": 9, "Knipp": 20}, [], ["Knipp + Mrs. Knipp"]),
        ({"Sir W. Pen": 9, "Sir William Pen": 2, "Mr. Pen": 1}, [], ["Mr. Pen", "Sir W. Pen + Sir William Pen"]),
        ({"Mrs. John Adams": 2, "John Adams": 9}, [], ["John Adams", "Mrs. John Adams"]),
        ({"John Adams": 9, "Samuel Adams": 9, "Mr. Adams": 9}, [], ["John Adams", "Mr. Adams", "Samuel Adams"]),
        ({"Mr. Moore": 300, "Mr. Jonas Moore": 4}, [], ["Mr. Jonas Moore", "Mr. Moore"]),
        ({"Captain Cooke": 9, "Mr. Cooke": 9}, [], ["Captain Cooke", "Mr. Cooke"]),
        ({"King Hussein": 9, "Ambassador Hussein": 2}, [], ["Ambassador Hussein", "King Hussein"]),
        ({"Director Allen Dulles": 5, "Secretary Dulles": 9}, [], ["Director Allen Dulles", "Secretary Dulles"]),
        ({"General Chehab": 9, "President Chehab": 5}, [], ["General Chehab + President Chehab"]),
        ({"Secretary General Thant": 3, "Mr. Thant": 3}, [], ["Mr. Thant + Secretary General Thant"]),
        ({"Isabel Dray": 5, "Mr Dray": 5}, [], ["Isabel Dray", "Mr Dray"]),
        ({"Hammarskjöld": 2, "Hammarskjold": 9}, [], ["Hammarskjold + Hammarskjöld"]),
        ({"Chou En-lai": 2, "Chou": 9}, [], ["Chou + Chou En-lai"]),
        ({"Sir William": 3, "William": 30}, [], ["Sir William", "William"]),
        ({"Mary Lee": 90, "Tom Lee": 5, "Lee": 50}, [], ["Lee", "Mary Lee", "Tom Lee"]),
        ({"J. Lee": 9, "Mr. A. Lee": 9, "Mr. Lee": 20}, [], ["J. Lee", "Mr. A. Lee", "Mr. Lee"]),
        ({"Bahr, Hermann": 9, "Hermann Bahr": 9}, [0, 1], ["Bahr, Hermann + Hermann Bahr"]),
        ({"Dana, James": 9, "Dana, James, Jr": 1}, [0, 1], ["Dana, James", "Dana, James, Jr"]),
        ({"Duke of York": 9, "Mr. York": 2}, [], ["Duke of York", "Mr. York"]),
        ({"Hooker, J. D.": 9, "Joseph Hooker": 1, "Dr Hooker": 5}, [0], ["Dr Hooker + Hooker, J. D. + Joseph Hooker"]),
        ({"Gärtner, Emma": 1, "Gärtner": 20}, [0], ["Gärtner", "Gärtner, Emma"]),
        ({"Murray, John (a)": 9, "Murray, John (b)": 90}, [0, 1], ["Murray, John (a)", "Murray, John (b)"]),
    ],
    ids=str,
)
def test_forms_are_joined_only_where_one_person_is_clearly_meant(uses, listed, expected):
    groups = same_persons(uses, [list(uses)[place] for place in listed])
    assert sorted(" + ".join(sorted(group)) for group in groups) == expected


PIECES = "Mr.|Sir|W.|Pen|of|de|the|King|U.S.|’s|May|at|Ilkley|É|el-|,|.|\n|II|aunt|北京|while other people"


@given(st.lists(st.lists(st.sampled_from(PIECES.split("|")), max_size=14).map(" ".join), min_size=1, max_size=5))
def test_any_text_gives_mentions_that_are_its_own_words_and_any_party_an_entry(texts):
    parties = {text for text in texts if text.strip()}
    table = pd.DataFrame({"text": pd.array(texts * 2, "str"), "marked": ""})
    found = find_names(lambda: [table], dict.fromkeys(parties, 1), ["en"])
    assert parties | set(found.mentions["form"]) <= set(found.forms["form"])
    assert found.forms["form"].is_unique
    for position, own in found.mentions.groupby("position"):
        assert (own["start"].to_numpy()[1:] >= own["end"].to_numpy()[:-1]).all()
        assert [" ".join(table["text"][position][m.start : m.end].split()) for m in own.itertuples()] == list(
            own["written"]
        )
