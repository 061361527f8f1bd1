import io

import openpyxl
import pandas as pd
import pytest

from engine.workbench.exports import as_workbook


@pytest.mark.parametrize("note", ["x" * 32_767, "x" * 32_768, "word " * 20_000 + "end", "a" + "𐐀" * 20_000], ids=len)
def test_a_text_too_long_for_one_of_excels_cells_goes_on_in_further_columns(note):
    table = pd.DataFrame({"note": ["Short", note], "placed": [True, False]})
    sheet = openpyxl.load_workbook(io.BytesIO(as_workbook({"notes": table})))["notes"]
    headings, short, long = sheet.iter_rows(values_only=True)
    pieces = [long[0], *long[2:]]
    assert "".join(pieces) == note
    assert max(len(piece.encode("utf-16-le")) // 2 for piece in pieces) <= 32_767
    assert headings == ("note", "placed", *(f"note (part {number})" for number in range(2, len(pieces) + 1)))
    assert (short[:2], long[1], any(short[2:])) == (("Short", True), False, False)
