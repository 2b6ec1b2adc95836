"""camera_info files, and the calibration's part of the cell file."""

import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from graspnet_ros.calibration.camera_info import camera_info, read_camera_info
from graspnet_ros.calibration.touches import read_touches
from graspnet_ros.cell import load_cell
from graspnet_ros.cell.camera import LensSpec
from graspnet_ros.errors import GraspnetError

HERE = Path(__file__).parent
# Laid out as ROS's camera_calibration writes ost.yaml.
OST = """image_width: 640
image_height: 480
camera_name: narrow_stereo
camera_matrix:
  rows: 3
  cols: 3
  data: [612.34567,   0.     , 322.1    ,
           0.     , 611.5    , 241.25   ,
           0.     ,   0.     ,   1.     ]
distortion_model: plumb_bob
distortion_coefficients:
  rows: 1
  cols: 5
  data: [-0.120000, 0.050000, 1e-05, -0.002000, 0.000000]
projection_matrix:
  rows: 3
  cols: 4
  data: [590., 0., 320., 0., 0., 600., 240., 0., 0., 0., 1., 0.]
"""


def read(folder, text):
    (folder / "ost.yaml").write_text(text, "utf-8-sig", newline="\r\n")
    return read_camera_info(folder / "ost.yaml")


def test_the_raw_camera_matrix_is_read(tmp_path):
    lens = read(tmp_path, OST)
    assert (lens.focal, lens.principal_point) == ((612.34567, 611.5), (322.1, 241.25))
    assert (lens.size, lens.distortion) == ((640, 480), (-0.12, 0.05, 1e-5, -0.002, 0))


def test_a_rational_model_may_be_padded_to_fourteen_terms(tmp_path):
    text = OST.replace("plumb_bob", "rational_polynomial")
    lens = read(tmp_path, text.replace("0.000000]", "0, 1, 2, 3, 0, 0, 0, 0, 0, 0]"))
    assert lens.distortion[4:] == (0, 1, 2, 3) and b"rational_polynomial" in camera_info(lens)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("plumb_bob", "equidistant", "distortion_model"),
        ("612.34567", "0", "camera_matrix"),
        ("612.34567", "612,34567", "camera_matrix"),
        ("0.000000]", "0, 0, 0, 0, 0.1]", "after the eighth"),
        ("image_width: 640", "", "image_width"),
        (OST, "", "must hold keys"),
    ],
)
def test_an_unusable_camera_info_is_refused(tmp_path, old, new, message):
    with pytest.raises(GraspnetError, match=f"ost.yaml: .*{message}"):
        read(tmp_path, OST.replace(old, new))


@given(st.floats(1, 1e4), st.tuples(*[st.floats(-9, 9)] * 5), st.sampled_from([(), (0, 1e-7, 2)]))
def test_a_lens_survives_camera_info(tmp_path_factory, focal, terms, more):
    lens = LensSpec(size=(8, 6), focal=(focal, 9), principal_point=(4, 3), distortion=terms + more)
    assert read(tmp_path_factory.getbasetemp(), camera_info(lens).decode()) == lens


def test_files_of_format_1_still_open(tmp_path, arm):
    cell = load_cell(HERE / "calibrated1.yaml")
    assert cell.camera.background.parent == HERE and cell.camera.distortion[0] == -0.184856
    assert cell.camera.calibration.error == 0.00052 and cell.simulation.camera.focal[0] == 907.22
    shutil.copy(HERE / "touches1.yaml", tmp_path / "touches.yaml")
    corner = read_touches(tmp_path).positions(arm)["table-2.png"][0]
    assert corner == pytest.approx((0.5, 0.2, 0), abs=0.001)


@pytest.mark.parametrize(("error", "calibrated"), [("0.002", True), ("0.0021", False)])
def test_only_a_good_record_counts_as_a_calibration(tmp_path, cell, error, calibrated):
    text = (HERE / "calibrated1.yaml").read_text().replace("rehearsal: true", "rehearsal: false")
    (tmp_path / "cell.yaml").write_text(text.replace("0.00052", error))
    assert load_cell(tmp_path / "cell.yaml").camera.calibrated == calibrated
    assert not cell.camera.calibrated and "graspnet calibrate" in cell.camera.calibration_problem
