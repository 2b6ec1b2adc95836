"""`graspnet calibrate`, on the rendered pictures of a tilted camera with distortion."""

import io
import json
import re
import shutil
from contextlib import closing
from pathlib import Path

import numpy as np
import PIL.Image
import pytest
import yaml

from graspnet_ros.bench.pick import Job, Setup, run_job
from graspnet_ros.calibration import board, saving
from graspnet_ros.calibration.camera_info import read_camera_info
from graspnet_ros.calibration.recording import HOLDS
from graspnet_ros.calibration.touches import read_touches
from graspnet_ros.cell import load_cell
from graspnet_ros.cell.camera import MountedLens
from graspnet_ros.cell.file import read_yaml, users_cell
from graspnet_ros.cli.main import main
from graspnet_ros.perception.images import read_image
from graspnet_ros.resources import shipped
from graspnet_ros.sim import rehearsal
from graspnet_ros.sim.embedded import EmbeddedCell


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    root = tmp_path_factory.mktemp("rehearsal")
    words = ["calibrate", root / "shots", "--rehearse", "--seed", 3, "-o", root / "cell.yaml"]
    assert main(list(map(str, words))) == 0
    return root


@pytest.fixture
def folder(made, tmp_path, monkeypatch):
    """The same pictures and touches, as if of a real camera; and an empty data folder."""
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    ignored = shutil.ignore_patterns("rehearsal.yaml")
    return shutil.copytree(made / "shots", tmp_path / "mes clichés", ignore=ignored)


@pytest.fixture
def lens(made):
    return "--camera-info", made / "cell-camera_info.yaml"


@pytest.fixture
def calibrate(capsys):
    def run(*words, refused=None):
        status = main(["calibrate", "--json", *map(str, words)])
        out, err = capsys.readouterr()
        if refused is None:
            assert status == 0, err
            return json.loads(out)
        assert status == 2 and re.search(refused, err), err
        assert not users_cell().exists()

    return run


def retouch(folder, arm, change=lambda points: points):
    """Write the touches again, changed, as positions in millimetres."""
    points = change(np.array(list(read_touches(folder).positions(arm).values()))) * 1000
    pictures = {
        f"table-{n}.png": dict(zip("abcd", marks.tolist(), strict=False))
        for n, marks in enumerate(points, 1)
    }
    text = yaml.safe_dump({"unit": "MM", "pictures": pictures})
    (folder / "touches.yaml").write_text(text, "utf-8-sig", newline="\r\n")


def test_a_rehearsal_is_true_to_a_millimetre_and_never_passes_for_a_calibration(made, cell):
    measured = load_cell(made / "cell.yaml")
    assert rehearsal.true_errors(measured).max() < 0.001
    assert 0 < measured.camera.calibration.error < 0.001
    assert measured.work_area == cell.work_area
    assert measured.table.height == pytest.approx(0, abs=0.0005)
    assert not measured.camera.calibrated and "rehearsal" in measured.camera.calibration_problem


def test_the_calibrated_cell_picks(made):
    cell = load_cell(made / "cell.yaml")
    with closing(EmbeddedCell(cell)) as embedded:
        for number in range(2):
            setup = Setup(cell, "mujoco", "builtin", "standard", 0)
            assert run_job(embedded, setup, Job(number, False))[0].flaws == ""


def test_the_result_goes_to_the_data_folder_whole(folder, made, calibrate, lens, arm):
    retouch(folder, arm)
    facts, camera = calibrate(folder, *lens), load_cell(users_cell()).camera
    assert camera.calibrated and facts["error_mm"] == pytest.approx(camera.calibration.error * 1e3)
    assert camera.position == pytest.approx(load_cell(made / "cell.yaml").camera.position)
    assert (read_image(camera.background) == read_image(folder / "empty.png")).all()
    assert read_camera_info(Path(facts["camera_info"])).distortion == camera.distortion
    assert "# fingertip to palm" in users_cell().read_text()


def test_calibrating_again_keeps_the_earlier_one_and_the_user_s_edits(
    folder, calibrate, lens, monkeypatch
):
    calibrate(folder, *lens)
    users_cell().write_text(users_cell().read_text().replace("force: 30.0", "force: 12"))
    before, empty = load_cell(users_cell()), read_image(folder / "empty.png")
    PIL.Image.fromarray(empty // 2).save(folder / "empty.png")
    write = saving.write_whole

    def cut_short(path, content):
        if path == users_cell():
            raise KeyboardInterrupt
        write(path, content)

    with monkeypatch.context() as patch:
        patch.setattr(saving, "write_whole", cut_short)
        assert main(["calibrate", *map(str, (folder, *lens))]) == 130
    assert load_cell(users_cell()) == before
    assert load_cell(Path(calibrate(folder, *lens)["earlier"])) == before
    assert (read_image(before.camera.background) == empty).all()
    after = load_cell(users_cell())
    assert after.gripper.force == 12 and after.camera.background != before.camera.background


def test_a_cell_with_its_own_arm_still_finds_it(folder, calibrate, lens, tmp_path):
    shutil.copy(shipped("urdf/vs060.urdf"), tmp_path)
    text = shipped("config/cell.yaml").read_text().replace("package://graspnet_ros/urdf/", "")
    (tmp_path / "mine.yaml").write_text(text, "utf-16", newline="\r\n")
    calibrate(folder, *lens, "--cell", tmp_path / "mine.yaml", "--thickness", 5)
    cell = load_cell(users_cell())
    assert cell.arm.urdf == tmp_path / "vs060.urdf"
    assert cell.table.height == pytest.approx(-0.005, abs=0.0005)


def test_the_arm_exposes_a_print_that_is_a_tenth_too_small(folder, made, cell, calibrate, lens):
    shutil.rmtree(folder)
    truth = read_yaml(made / "shots/rehearsal.yaml", MountedLens, "")
    rehearsal.rehearse(folder, cell, truth, np.random.default_rng(0), enlarged=0.9)
    calibrate(folder, refused=r"squares as 25\.[123] mm, not 28 mm")
    assert calibrate(folder, *lens, "--square", 25.2)["true_worst_mm"] < 1


def _moved(where, by):
    def change(points):
        points[where] += by
        return points

    return change


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (_moved((1, 2, 0), 0.008), "held-out error is .* mark C of table-2.png"),
        (_moved((1, slice(None), 1), 0.015), "held-out error"),
        (_moved((0, 1, 2), 0.005), r"mark B of table-1.png is \+[45].\d mm"),
        (_moved((..., 2), 0.13), "put the table at 0.130 m"),
        (lambda points: points[:, ::-1], "held-out error"),
        (lambda points: points * (-1, -1, 1), "work_area must lie on the table"),
        (lambda points: points / 1000, "squares as 0.0 mm"),
        (lambda points: points[:1], "too alike"),
        (lambda points: points[:, :3], "needs the marks A, B, C, D"),
        (lambda points: points[..., :2], "give 3 numbers"),
    ],
)
def test_wrong_touches_are_refused(folder, calibrate, lens, arm, change, message):
    retouch(folder, arm, change)
    calibrate(folder, *lens, refused=message)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("deg", "rad", "mark A: .* outside its limits"),
        ("unit: deg", "", "unit"),
        ("table-2.png", "../table-2.png", "no such picture"),
        (".", ",", "give 6 numbers with decimal points"),
    ],
)
def test_a_mistake_in_the_touches_file_is_named(folder, calibrate, old, new, message):
    path = folder / "touches.yaml"
    path.write_text(path.read_text().replace(old, new))
    calibrate(folder, refused=message)


@pytest.mark.parametrize(
    ("kept", "message"), [([1], "too alike: slant"), ([1, 2, 3, 4], "too alike: they span")]
)
def test_poses_too_alike_are_refused(folder, calibrate, kept, message):
    pictures = [(folder / f"lens-{number}.png").read_bytes() for number in kept]
    for number, path in enumerate(folder.glob("lens-*")):
        path.write_bytes(pictures[number % len(kept)])
    calibrate(folder, refused=message)


def test_wrong_pictures_are_refused(folder, calibrate, lens, tmp_path):
    info = yaml.safe_load(lens[1].read_text())
    info["distortion_coefficients"]["data"][0] = 0.8
    (tmp_path / "other.yaml").write_text(yaml.safe_dump(info))
    calibrate(folder, "--camera-info", tmp_path / "other.yaml", refused="looks bent|held-out")
    PIL.Image.open(folder / "table-1.png").reduce(2).save(folder / "table-1.png")
    calibrate(folder, *lens, refused="table-1.png is 320x240, but empty.png is 640x480")
    shutil.copy(folder / "empty.png", folder / "table-1.png")
    calibrate(folder, *lens, refused="table-1.png shows too little")
    shutil.copy(folder / "table-2.png", folder / "empty.png")
    calibrate(folder, *lens, refused="empty.png shows the board")
    calibrate(folder, "--rehearse", refused="not empty")


def test_a_person_is_led_through_it_and_may_break_off(folder, calibrate, tmp_path, monkeypatch):
    def sitting(name, pictures, answers, **expected):
        (tmp_path / name).mkdir()
        for number, picture in enumerate(pictures):
            shutil.copy(folder / f"{picture}.png", tmp_path / name / f"{number:02}.png")
        monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(answers) + "\n"))
        return calibrate(tmp_path / "new", "--camera", tmp_path / name, **expected)

    touched = read_touches(folder).pictures.values()
    first, second = ([str(angles) for angles in marks.values()] for marks in touched)
    held = ["empty", *(f"lens-{n + 1}" for n in range(len(HOLDS)))]
    answers = [""] * len(held) + ["inches", "DEG", "", first[0], "1 2 three", "0 " * 6, first[1]]
    sitting("before", [*held, "table-1"], answers, refused="run the same command again")
    facts = sitting("after", ["table-2", "empty"], [*first[2:], "", *second, ""])
    assert facts["error_mm"] < 1 and load_cell(users_cell()).camera.calibrated


def test_the_board_prints_at_its_true_size(calibrate, tmp_path):
    calibrate("--board", tmp_path / "board.pdf")
    points = re.search(rb"MediaBox \[ 0 0 (\S+) (\S+)", (tmp_path / "board.pdf").read_bytes())
    assert np.array(points.groups(), float) / 72 * 25.4 == pytest.approx((297, 210))
    page = board.page().convert("RGB")
    sight = board.find_board(np.asarray(page), "page")
    printed = ((sight.pixels + 0.5) / page.size - 0.5) * board.PAGE * (1, -1)
    assert len(printed) == 30 and printed == pytest.approx(sight.points[:, :2], abs=2e-5)
