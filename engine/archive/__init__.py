"""From files to messages. These names are all that a front end needs."""

from engine.archive.dates.days import with_dates
from engine.archive.dates.doubts import Doubt
from engine.archive.dates.names import MONTHS
from engine.archive.event_list import read_chronology
from engine.archive.formats.encodings import CODE_PAGES
from engine.archive.frus import SETS, OnDownload, download_volumes, volume_ids
from engine.archive.limits import UPLOAD_BYTES
from engine.archive.mending.doubts import Doubted, doubts_of
from engine.archive.mending.mends import Mend
from engine.archive.messages import (
    APPARATUS,
    DATE_REASON,
    DATELINE,
    DOUBT,
    EDITORS_NOTES,
    MENDED,
    ORIGINAL_TEXT,
    Archive,
    place_of,
)
from engine.archive.reading import read_archive
from engine.archive.unpacking import File, load_paths
