"""ALTO and PAGE XML, and the newspapers that are published in them."""

import pytest

from engine.errors import InputError


def alto(*blocks):
    lines = ("".join(f"<TextLine>{line}</TextLine>" for line in block) for block in blocks)
    return f"<alto>{''.join(f'<TextBlock>{block}</TextBlock>' for block in lines)}</alto>"


def string(content, more=""):
    return f'<String CONTENT="{content}" {more}/>'


def region(name, *lines, attributes=""):
    inner = "".join(f"<TextLine><TextEquiv><Unicode>{line}</Unicode></TextEquiv></TextLine>" for line in lines)
    return f'<TextRegion id="{name}" {attributes}>{inner}</TextRegion>'


@pytest.mark.parametrize(
    ("blocks", "text"),
    [
        ([[string("the har-"), string("bour")]], "the harbour"),
        ([[string("Ha⸗"), string("fen")]], "Hafen"),
        ([[string("har") + '<HYP CONTENT="-"/><SP/>', string("bour")]], "harbour"),
        ([[string("har-", 'SUBS_TYPE="HypPart1"'), string("bour", 'SUBS_TYPE="HypPart2"')]], "harbour"),
        ([[string("har-")], [string("bour")]], "harbour"),
        ([[string("HAR-"), string("BOUR")]], "HARBOUR"),
        ([[string("Saxe-"), string("Coburg 1914-"), string("18 -"), string("no")]], "Saxe-Coburg 1914-18 - no"),
    ],
)
def test_alto_closes_up_broken_words(read, shown, blocks, text):
    assert shown(read(alto(*blocks), "1897-03-18.xml"), "text") == [(text,)]


def test_a_transkribus_export_is_read_once_in_reading_order(read, shown, zipped):
    order = '<RegionRefIndexed index="10" regionRef="late"/><RegionRefIndexed index="2" regionRef="early"/>'
    regions = [
        region("number", "12", attributes='custom="structure {type:page-number;}"'),
        region("late", "Yours, Ann"),
        region("early", "The har¬", "bour is shut."),
    ]
    order = f"<ReadingOrder><OrderedGroup>{order}</OrderedGroup></ReadingOrder>"
    page = f"<PcGts><Page>{order}{''.join(regions)}</Page></PcGts>"
    files = {}
    for letter in ("Ann/1874-03-16", "Tom/1874-04-21"):
        files |= {f"{letter}/page/0001.xml": page, f"{letter}/alto/0001.xml": alto([string("The")])}
    text = "The harbour is shut.\nYours, Ann"
    assert shown(read(zipped(files), "job.zip")) == [("1874-03-16", "Ann", text), ("1874-04-21", "Tom", text)]


@pytest.mark.parametrize("day", ["1897/03/18", "1897-03-18"])
def test_one_paper_from_chronicling_america_has_each_page_once(read, shown, zipped, day):
    page = f"sn99000101/{day}/ed-1/seq-1/ocr"
    archive = read(zipped({f"{page}.txt": "har-\nbour", f"{page}.xml": alto([string("harbour")])}), "batch.zip")
    assert shown(archive, "date author subject text") == [("1897-03-18", "sn99000101", "", "harbour")]


@pytest.mark.parametrize("inner", ["<a>" * 300 + "</a>" * 300, "a" * 11_000_000], ids=["deep", "long"])
def test_xml_past_a_limit_is_not_called_ill_formed(read, inner):
    with pytest.raises(InputError, match="past a limit for XML") as refusal:
        read(f"<TEI>{inner}</TEI>", "a.xml")
    assert "HUGE" not in str(refusal.value)
