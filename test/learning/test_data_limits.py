"""Input past a limit is refused by name, in little time and memory."""

import gzip
import os
import subprocess
import sys
import zipfile

import numpy as np
import pytest
from picture_sets import COLOURS, write, write_folders

from graspnet_ros.errors import GraspnetError
from graspnet_ros.files import write_whole
from graspnet_ros.learning import archive

CAPPED = """
import resource, sys, time
from pathlib import Path
import psutil
from graspnet_ros.errors import GraspnetError
from graspnet_ros.learning.loading import load_dataset
from graspnet_ros.learning.settings import load_settings

resource.setrlimit(resource.RLIMIT_AS, (psutil.Process().memory_info().vms + 400 * 2**20,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (int(time.process_time()) + 5,) * 2)
for path in map(Path, sys.argv[1:]):
    try:
        if path.suffix == ".yaml":
            load_settings(path)
        elif path.suffix == ".csv":
            load_dataset(path.parent / "plain", 28, path)
        else:
            load_dataset(path, 28)
        print("accepted")
    except GraspnetError as error:
        print(error)
"""


def test_each_limit_under_a_cap_on_memory_and_time(tmp_path):
    write_folders(tmp_path / "plain", COLOURS, 1)
    with zipfile.ZipFile(tmp_path / "classes.zip", "w") as many:
        for number in range(1001):
            many.writestr(f"{number}/1.png", b"never read")
    (tmp_path / "long.csv").write_text(f"red,{'x' * 256}\ngreen,g\nblue,b\n")
    film = write_folders(tmp_path / "film", COLOURS, 1) / "red" / "0.png"
    for path in film, tmp_path / "huge.csv", tmp_path / "huge.yaml":
        path.touch()
        os.truncate(path, 10**10)  # takes no room on disk
    pixels = write_folders(tmp_path / "pixels", COLOURS, 1) / "red" / "0.ppm"
    pixels.write_bytes(b"P6 12000 12000 255\n")
    wide = write_folders(tmp_path / "wide", COLOURS, 1) / "red" / "0.ppm"
    wide.write_bytes(b"P6 33000 600 255\n")
    line = np.full((40, 20_000), 255, np.uint8)
    line[15:25, 10:-10] = 0
    write(tmp_path / "line" / "dash" / "0.png", line)
    header = bytes([0, 0, 8, 3]) + b"".join(n.to_bytes(4) for n in (3_000_000, 28, 28))
    (tmp_path / "train-images-idx3-ubyte.gz").write_bytes(gzip.compress(header))
    nested = "".join(f"  a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(30))
    (tmp_path / "nested.yaml").write_text(f"architecture: dbn\nnetwork:\n  a0: &a0 1\n{nested}")
    expected = {
        "classes.zip": "1001 classes; the limit is 1000",
        "long.csv": "over 255 characters",
        "film": "0.png has over 400 MB",
        "huge.csv": "over 100 MB",
        "huge.yaml": "over 1 MB",
        "pixels": "over 64 million pixels",
        "wide": "over 20,000 pixels long",
        "line": "accepted",
        "train-images-idx3-ubyte.gz": "over 1,000,000 pictures",
        "nested.yaml": "network.a2",
    }
    words = [sys.executable, "-c", CAPPED, *(tmp_path / name for name in expected)]
    single = {"OMP_NUM_THREADS": "1", "OPENCV_FOR_THREADS_NUM": "1"}
    done = subprocess.run(words, capture_output=True, text=True, env=os.environ | single)
    assert done.returncode == 0, done.stderr
    for line, reason in zip(done.stdout.splitlines(), expected.values(), strict=True):
        assert reason in line


def test_a_folder_of_too_many_files_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(archive, "MOST_FILES", 10)
    with pytest.raises(GraspnetError, match="over 10 files"):
        archive.Archive(write_folders(tmp_path, COLOURS))


def test_a_whole_write_keeps_links_and_permissions_and_names_its_file(tmp_path):
    (real := tmp_path / "real").touch(0o600)
    (link := tmp_path / "link").symlink_to(real)
    write_whole(link, b"new")
    assert link.is_symlink() and real.read_bytes() == b"new"
    assert real.stat().st_mode & 0o777 == 0o600
    with pytest.raises(FileNotFoundError, match=r"absent/file'"):
        write_whole(tmp_path / "absent" / "file", b"")
