import pytest

from engine.archive.formats.sorting import sort_files
from engine.archive.reading import assemble
from engine.archive.unpacking import File
from engine.settings import Settings


@pytest.mark.parametrize(
    ("name", "second", "content"),
    [
        ("letters.csv", "letters (2).csv", "date,text\n1945-01-29,{}\n"),
        ("letters.json", "letters (2).json", '[{{"date": "1945-01-29", "text": "{}"}}]'),
        ("1945-01-29 Ann to Tom.txt", "1945-01-29 Ann to Tom (2).txt", "{}"),
    ],
)
def test_two_files_of_one_name_are_both_read_and_told_apart(name, second, content):
    files = [File(name, content.format(text).encode()) for text in ("The mill burned", "The ferry sank")]
    archive = assemble(sort_files(files, Settings()), Settings())
    assert archive.messages["text"].tolist() == ["The mill burned", "The ferry sank"]
    assert archive.messages["file"].tolist() == list(archive.checksums) == [name, second]
    assert archive.messages["recipient"].nunique() == 1


def test_two_folders_of_one_name_are_both_read_by_the_command(capsule, tmp_path):
    for parent in "ab":
        (tmp_path / parent / "letters").mkdir(parents=True)
        (tmp_path / parent / "letters" / "1945-01-29.txt").write_text(f"From {parent}'s mill", encoding="utf-8")
    done = capsule("read", tmp_path / "a" / "letters", tmp_path / "b" / "letters")
    assert len(done.stdout.splitlines()) == 2
    assert "Read 2 messages from  " not in done.stderr
