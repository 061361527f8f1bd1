"""How each reader's time and memory grow with ten times the input: python -m benchmarks.readers [NAME...]"""

import argparse
import multiprocessing
import resource
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from benchmarks.reader_samples import FORMATS, HARD_SHAPES
from engine.archive import read_archive
from engine.errors import InputError
from engine.settings import Settings

_SAMPLES = FORMATS | HARD_SHAPES
_WARM_UP_MESSAGES = 100
# Less than this is lost in the allocator's own slack.
_LEAST_MEGABYTES = 8


class Cost(NamedTuple):
    seconds: float  # of CPU
    megabytes: float  # the rise in the peak of resident memory


def _peak_megabytes() -> float:
    with suppress(OSError):  # getrusage would count the peak of the parent too
        return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1024**2 if sys.platform == "darwin" else 1024)


def _measure(warm_up: Path, path: Path, may_refuse: bool) -> Cost:
    for file in (warm_up, path):
        before, started = _peak_megabytes(), time.process_time()
        with suppress(*([InputError] if may_refuse else [])):
            read_archive(file, Settings())
    return Cost(time.process_time() - started, max(_LEAST_MEGABYTES, _peak_megabytes() - before))


def costs(name: str, messages: int) -> list[Cost]:
    """The cost of reading `messages` and ten times as many, each in a fresh process."""
    with tempfile.TemporaryDirectory() as scratch:
        paths = []
        for place, count in enumerate((_WARM_UP_MESSAGES, messages, 10 * messages)):
            file, content = _SAMPLES[name](count)
            paths.append(path := Path(scratch, str(place), file))
            path.parent.mkdir()
            path.write_bytes(content)
        with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
            return [pool.apply(_measure, (paths[0], path, name in HARD_SHAPES)) for path in paths[1:]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="Default: every reader, and every hard shape.")
    parser.add_argument("--messages", type=int, default=3000, help="The smaller size. 3,000 are about 1 MB.")
    given = parser.parse_args()
    print("| Input | Time × | Memory × | Seconds | MB |\n|---|--:|--:|--:|--:|")
    for name in given.names or _SAMPLES:
        small, large = costs(name, given.messages)
        ratios = f"{large.seconds / small.seconds:.1f} | {large.megabytes / small.megabytes:.1f}"
        print(f"| {name} | {ratios} | {large.seconds:.2f} | {large.megabytes:.0f} |", flush=True)


if __name__ == "__main__":
    main()
