"""Download volumes of Foreign Relations of the United States. This is the program's only outbound request."""

import http.client
import os
import re
import ssl
import time
import urllib.error
import urllib.request
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import certifi

from engine.archive import limits
from engine.errors import InputError
from engine.files import atomic

SOURCE = "https://raw.githubusercontent.com/HistoryAtState/frus/master/volumes"


class VolumeSet(NamedTuple):
    title: str
    volumes: list[str]


SETS = {
    "lebanon": VolumeSet("Lebanon and Jordan, 1958–60", ["frus1958-60v11"]),
    "middle-east": VolumeSet("The Middle East, 1958–60", ["frus1958-60v11", "frus1958-60v12", "frus1958-60v13"]),
    "suez": VolumeSet("Suez, 1955–57", ["frus1955-57v15", "frus1955-57v16", "frus1955-57v17"]),
    "cuba": VolumeSet("Cuba and the missile crisis, 1961–63", ["frus1961-63v10", "frus1961-63v11"]),
}
SILENCE_SECONDS = 20
_LONGEST_SECONDS = 30 * 60
_VOLUME_ID = re.compile(r"frus\d{4}[A-Za-z0-9-]{0,40}")

# The volume, the bytes received, and its size if the server gave one.
OnDownload = Callable[[str, int, int | None], object]


def volume_ids(written: str) -> list[str]:
    """Expand a list of volumes' ids and sets' names into ids."""
    ids = []
    for word in re.findall(r"[^\s,;]+", written) or [written]:
        name = word.removesuffix(".xml")
        if name in SETS:
            ids += SETS[name].volumes
        elif _VOLUME_ID.fullmatch(name):
            ids.append(name)
        else:
            raise InputError(f"“{name}” is not a volume's id, such as frus1958-60v11, or one of {', '.join(SETS)}.")
    return list(dict.fromkeys(ids))


def download_volumes(ids: list[str], folder: Path, on_progress: OnDownload) -> list[Path]:
    """Download volumes into a folder. A volume that the folder already holds is not asked for again."""
    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / f"{volume}.xml" for volume in ids]
    for path in paths:
        if not path.is_file():
            with atomic(path) as draft:
                draft.write_bytes(_fetch(path.stem, on_progress))
    return paths


def _fetch(volume: str, on_progress: OnDownload) -> bytearray:
    url = f"{os.environ.get('CAPSULE_FRUS_URL', SOURCE).rstrip('/')}/{volume}.xml"
    content = bytearray()
    deadline = time.monotonic() + _LONGEST_SECONDS
    # An institution's own roots are in the system's store, and python.org's Mac build has none at all.
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())
    try:
        with urllib.request.urlopen(url, timeout=SILENCE_SECONDS, context=context) as response:
            size = response.length
            while piece := response.read1(256 * 1024):
                content += piece
                on_progress(volume, len(content), size)
                if time.monotonic() > deadline or len(content) > limits.UPLOAD_BYTES:
                    raise TimeoutError
    except urllib.error.HTTPError as error:
        if error.code == http.client.NOT_FOUND:
            raise InputError(f"There is no volume {volume}. Check its id at history.state.gov.") from None
        raise InputError(f"The server refused {volume} (error {error.code}). Try again later.") from None
    except (OSError, http.client.HTTPException) as error:
        if isinstance(reason := getattr(error, "reason", None), ssl.SSLCertVerificationError):
            raise InputError(
                f"{volume} was not downloaded: the server's certificate could not be verified "
                f"({reason.verify_message}). Check this computer's clock, or try another network."
            ) from None
        raise InputError(
            f"{volume} could not be downloaded: this computer seems to be offline, or the server is not answering. "
            "Check the connection and try again."
        ) from None
    # A hotel's sign-in page, or half a volume, must not be kept.
    if b"</TEI>" not in content[-1000:]:
        raise InputError(f"What arrived for {volume} is not a whole volume. Check the connection and try again.")
    return content
