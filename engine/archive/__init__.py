"""From files to messages. These names are all that a front end needs."""

from engine.archive.amending import amend, corrected, in_period, with_warnings
from engine.archive.columns import guess_columns
from engine.archive.dates.days import with_dates
from engine.archive.dates.doubts import Doubt, doubtful_dates, likely_placeholders
from engine.archive.dates.names import MONTHS
from engine.archive.event_list import EventList, read_chronology
from engine.archive.formats.encodings import CODE_PAGES
from engine.archive.formats.sorting import ParsedFiles, sort_files
from engine.archive.frus import SETS, OnDownload, download_volumes, volume_ids
from engine.archive.limits import UPLOAD_BYTES
from engine.archive.mending.applying import apply_mends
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
from engine.archive.reading import assemble, read_archive
from engine.archive.rereading import as_parsed
from engine.archive.table import Table
from engine.archive.unpacking import File, load_paths
