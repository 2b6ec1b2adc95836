from pathlib import Path

import pytest

from graspnet_ros.cell import load_cell
from graspnet_ros.errors import GraspnetError
from graspnet_ros.motion.arm import ArmModel
from graspnet_ros.resources import shipped

TEXT = shipped("config/cell.yaml").read_text()


def edited(tmp_path, old, new):
    assert old in TEXT
    path = tmp_path / "cell.yaml"
    path.write_text(TEXT.replace(old, new, 1))
    return path


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("speed: 1.0 ", "speed: 1 "),
        ("opening: 0.068", "opening: 68e-3"),
        ("force: 30.0", "force: '30'"),
    ],
)
def test_a_number_may_be_spelt_in_any_way(tmp_path, cell, old, new):
    assert load_cell(edited(tmp_path, old, new)) == cell


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_is_the_same_cell(tmp_path, cell, encoding):
    path = tmp_path / "cell.yaml"
    path.write_text(TEXT, encoding=encoding, newline="\r\n")
    assert load_cell(path) == cell


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("opening:", "openning:", "gripper: unknown key 'openning' .did you mean 'opening'"),
        ("opening: 0.068", "opening: 68", "gripper.opening"),
        ("opening: 0.068", "opening: 0,068", "gripper.opening"),
        ("opening: 0.068", "opening: .nan", "gripper.opening"),
        ("  force: 30.0", "", "gripper.force"),
        ("  force: 30.0", "  force: 30.0\n  force: 300", "'force' is repeated"),
        ("format: 1", "format: 2", "format"),
        ("x: [0.20, 0.50]", "x: [0.50, 0.20]", "work_area.x: must be .lowest, highest"),
        ("x: [0.20, 0.50]", "x: [0.20, 0.90]", "work_area must lie on the table"),
        ("center: [0.27, -0.38]", "center: [0.27, -0.1]", "places.bin must lie outside"),
        ("vs060.urdf", "vs061.urdf", "arm.urdf: there is no file"),
        ("size: [640, 480]", "size: [640, 480", "line"),
        (TEXT, "", "must hold the keys"),
    ],
)
def test_a_mistake_is_named(tmp_path, old, new, message):
    with pytest.raises(GraspnetError, match=f"cell.yaml: .*{message}"):
        load_cell(edited(tmp_path, old, new))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [("flange: J6", "flange: J7", "no link 'J7'"), ("[-0.95,", "[-54.0,", "arm.home: ")],
)
def test_a_cell_that_does_not_fit_its_arm_is_refused(tmp_path, old, new, message):
    with pytest.raises(GraspnetError, match=message):
        ArmModel(load_cell(edited(tmp_path, old, new)))


def test_the_shipped_cell_keeps_to_the_benchmark_rules(cell):
    gripper, area, place = cell.gripper, cell.work_area, cell.places["bin"]
    assert (gripper.opening, gripper.finger_depth, place.rim) == (0.068, 0.032, 0.06)
    assert gripper.speed <= 0.15 and gripper.force <= 40 and cell.arm.acceleration <= 12
    assert gripper.finger_thickness >= 0.006 and gripper.finger_width >= 0.015
    assert area.x[1] - area.x[0] >= 0.3 - 1e-9 and area.y[1] - area.y[0] >= 0.4 - 1e-9


def test_a_cell_file_of_the_first_format_still_opens():
    cell = load_cell(Path(__file__).with_name("cell1.yaml"))
    assert (cell.camera.focal, cell.places["bin"].rim) == ((1200, 1200), 0.06)
    assert ArmModel(cell).names[0] == "joint_1"
