"""Scanned objects: their files, their solids, their widths, and the benchmark on them."""

import json
import os
import shutil
from pathlib import Path

import numpy as np
import PIL.Image
import pytest
import trimesh
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial import Delaunay

from graspnet_ros.bench.objects import expected_outcome
from graspnet_ros.cli.main import main
from graspnet_ros.errors import GraspnetError
from graspnet_ros.geometry import transform
from graspnet_ros.sim.hulls import convex_pieces
from graspnet_ros.sim.scans import load_scans, scanned

box, cylinder = trimesh.creation.box, trimesh.creation.cylinder


def save(folder, mesh, colour=(200, 30, 30)):
    folder.mkdir(parents=True)
    lines = ["mtllib look.mtl", *(f"v {x} {y} {z}" for x, y, z in mesh.vertices), "vt 0.5 0.75"]
    lines += ["usemtl skin", *(f"f {a}/1 {b}/1 {c}/1" for a, b, c in mesh.faces + 1)]
    (folder / "textured.obj").write_text("\n".join(lines))
    (folder / "look.mtl").write_text("newmtl skin\nmap_Kd skin.png\n")
    texture = PIL.Image.new("RGB", (8, 8))
    texture.paste(colour, (0, 0, 8, 4))  # v rises from the bottom of a picture
    texture.save(folder / "skin.png")


@pytest.fixture
def folder(tmp_path):
    root = tmp_path / "things"
    save(root / "bar", box((0.08, 0.03, 0.02), transform((0.3, -0.2, 0.5))))
    save(root / "tin", cylinder(0.04, 0.03), (30, 60, 200))
    (root / "objects.csv").write_text("name,mass_kg\nbar,0.05\ntin,0.2\n")
    return root


def zipped(root):
    shutil.move(shutil.make_archive(root.parent / "all", "zip", root), root)
    for name in ("bar", "tin"):
        shutil.rmtree(root / name)


def from_windows(root):
    for path in (*root.glob("*/*.obj"), *root.glob("*/*.mtl")):
        path.write_text(
            path.read_text().replace("skin.png", ".\\SKIN.PNG"), "utf-8-sig", None, "\r\n"
        )
    (root / "objects.csv").write_text("Mass_kg;Name\r\n0,05;Bar\r\n0,2;Tin\r\n", "utf-16")


@pytest.mark.parametrize("change", [lambda _: None, zipped, from_windows])
def test_a_folder_gives_named_weighed_textured_objects(folder, change):
    change(folder)
    bar, tin = load_scans(folder)
    assert [(item.name, round(item.mass, 6)) for item in (bar, tin)] == [
        ("bar", 0.05),
        ("tin", 0.2),
    ]
    assert bar.points.max(axis=0) == pytest.approx((0.04, 0.015, 0.01), abs=2e-4)
    assert bar.inertia[2, 2] == pytest.approx(0.05 * (0.08**2 + 0.03**2) / 12, rel=0.01)
    skin = bar.parts[-1].mesh
    column, row = (skin.uv[0] * skin.texture.shape[:2]).astype(int)
    assert tuple(skin.texture[row, column]) == (200, 30, 30)


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("objects.csv", "name,mass_kg\nbar,0.05\n", "for tin, but has no row"),
        ("objects.csv", "name,mass_kg\nbar,heavy\ntin,1\n", "for bar, but has 'heavy'"),
        ("objects.csv", "name,grams\nbar,50\n", "needs the columns"),
        ("bar/look.mtl", "newmtl skin\nmap_Kd gone.png\n", "needs the file gone.png"),
        ("bar/skin.png", "no picture", "skin.png: not a picture"),
        ("bar/textured.obj", "no mesh", "has no faces"),
        ("bar/textured.obj", "v 0 0 0\nf 1 2 3\n", "as an OBJ mesh"),
        ("bar/textured.obj", "v 0 0 0\nv 80 0 0\nv 0 30 0\nf 1 2 3\n", "must be in metres"),
        ("bar/textured.obj", "v 0 0 0\nv .08 0 0\nv 0 .03 0\nf 1 2 3\n", "encloses no volume"),
    ],
)
def test_a_bad_file_is_named(folder, file, text, message):
    (folder / file).write_text(text)
    with pytest.raises(GraspnetError, match=message):
        load_scans(folder)


@settings(max_examples=3)
@given(st.floats(0.025, 0.06), st.floats(0.004, 0.012))
def test_the_solids_fill_a_ring_and_leave_its_hole(radius, thick):
    ring = trimesh.creation.torus(radius, thick)
    solids = [Delaunay(corners) for corners in convex_pieces(ring)]
    points = np.random.default_rng(0).uniform(*ring.bounds, (3000, 3))
    inside = np.any([solid.find_simplex(points) >= 0 for solid in solids], axis=0)
    depth = thick - np.hypot(np.hypot(*points.T[:2]) - radius, points[:, 2])
    assert depth[inside].min() > -0.0025 and inside[depth > 0.001].mean() > 0.75


def test_an_object_saved_on_its_edge_comes_to_rest():
    tipped = box((0.08, 0.04, 0.02), transform(rpy=(0.4, 0, 0)))
    assert scanned("bar", [tipped], None).height == pytest.approx(0.02, abs=3e-4)


@pytest.mark.parametrize(
    ("mesh", "outcome"),
    [
        (box((0.12, 0.061, 0.02), transform(rpy=(0, 0, 0.5))), "placed"),
        (cylinder(0.0305, 0.03), "placed"),
        (cylinder(0.0325, 0.03), None),
        (cylinder(0.035, 0.03), "ungraspable"),
        (box((0.07, 0.07, 0.02)), "ungraspable"),
    ],
)
def test_its_width_says_what_a_request_should_come_to(cell, mesh, outcome):
    assert expected_outcome(cell, scanned("thing", [mesh], None)) == outcome


def test_the_benchmark_teaches_and_picks_a_folder(folder, capsys):
    main(["bench", "pick", "--objects", str(folder), "--trials", "2", "--workers", "1", "--json"])
    summary = json.loads(capsys.readouterr().out)
    assert (summary["fitting_placed"], summary["too_wide_refused"]) == (1, 1)
    assert summary["objects"]["tin"]["outcomes"] == {"ungraspable": 1}
    assert summary["wrong_object"] == summary["collisions"] == summary["false_success"] == 0


@pytest.mark.skipif("GRASPNET_DATA" not in os.environ, reason="GRASPNET_DATA is not set")
def test_the_ycb_objects_are_of_their_listed_heights_and_only_one_is_too_wide(cell):
    folder = Path(os.environ["GRASPNET_DATA"], "ycb")
    rows = [line.split(",") for line in (folder / "objects.csv").read_text().split()[1:]]
    items = load_scans(folder)
    heights = {row[0]: float(row[3]) / 1000 for row in rows}
    assert {item.name: item.height for item in items} == pytest.approx(heights, abs=0.0015)
    assert [i.name for i in items if expected_outcome(cell, i) != "placed"] == ["tuna_fish_can"]
