import os
import subprocess
import sys

import pytest

KERNEL = """
from engine.compiling import kernel

@kernel
def double(number):
    return 2 * number

print(double(21), sum(double.stats.cache_hits.values()))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere no variable moves the user's cache")
@pytest.mark.parametrize(("has_user_cache", "second_start"), [(True, "42 1"), (False, "42 0")])
def test_a_read_only_install_caches_its_kernels_for_the_user_or_does_without(tmp_path, has_user_cache, second_start):
    (tmp_path / "installed.py").write_text(KERNEL)
    (tmp_path / "__pycache__").touch()  # a file in a folder's place stops even root
    if not has_user_cache:
        (tmp_path / "cache").touch()
    environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path / "cache"), "NUMBA_CACHE_DIR": ""}
    command = [sys.executable, tmp_path / "installed.py"]
    starts = [subprocess.check_output(command, env=environment, text=True).strip() for _ in range(2)]
    assert starts == ["42 0", second_start]
