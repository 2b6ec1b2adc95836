"""Round trips between frames, rotations and pixels."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from graspnet_ros.geometry import apply, quaternion, transform, turn
from graspnet_ros.perception.camera import CameraModel

TRIPLES = st.tuples(*[st.floats(-4, 4)] * 3)


@given(TRIPLES, TRIPLES, TRIPLES)
def test_a_transform_is_undone_by_its_inverse(position, rpy, point):
    a_T_b = transform(position, rpy)
    np.testing.assert_allclose(apply(np.linalg.inv(a_T_b), apply(a_T_b, point)), point, atol=1e-9)


@given(TRIPLES)
def test_angles_matrices_and_quaternions_agree(rpy):
    pose = transform(rpy=rpy)
    for rotation in (Rotation.from_euler("xyz", rpy), Rotation.from_quat(quaternion(pose))):
        np.testing.assert_allclose(rotation.as_matrix(), pose[:3, :3], atol=1e-9)
    np.testing.assert_allclose(turn(rpy[2]), transform(rpy=(0, 0, rpy[2]))[:2, :2], atol=1e-12)


@given(st.floats(0.2, 0.5), st.floats(-0.2, 0.2), st.floats(0, 0.09))
def test_a_point_is_found_again_from_its_pixel(cell, x, y, height):
    camera = CameraModel(cell)
    pixel = camera.project((x, y, cell.table.height + height))
    np.testing.assert_allclose(camera.locate(pixel, height), (x, y), atol=1e-9)
