"""Reading data sets as people keep them, and refusing broken ones by name."""

import shutil
import unicodedata
import zipfile

import numpy as np
import PIL.Image
import pytest
from picture_sets import COLOURS, blob, letter, write, write_folders, write_idx

from graspnet_ros.errors import GraspnetError
from graspnet_ros.learning.loading import load_dataset

OBJECTS = dict(zip(("obj1", "obj2", "obj10"), COLOURS.values(), strict=True))
TABLE = "object,grasp\n1,pinch\n2,côté\n10,pinch\n"


def counts(data):
    return dict(zip(data.labels, np.bincount(data.targets).tolist(), strict=True))


def refusal(*arguments):
    with pytest.raises(GraspnetError) as caught:
        load_dataset(arguments[0], 28, *arguments[1:])
    return str(caught.value)


def test_class_folders_are_read_through_litter_accents_and_odd_extensions(tmp_path):
    write_folders(tmp_path, {"red": COLOURS["red"], unicodedata.normalize("NFD", "blé"): (0, 0, 0)})
    write(tmp_path / "red" / "IMG_1.JPG", blob(COLOURS["red"], np.random.default_rng(0)))
    for litter in (".DS_Store", "red/._0.png", "red/Thumbs.db", "__MACOSX/red/0.png", "notes.txt"):
        (tmp_path / litter).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / litter).write_text("not a picture")
    data = load_dataset(tmp_path, 28)
    assert counts(data) == {"blé": 4, "red": 5}
    assert data.images.shape == (9, 28, 28, 3) and data.framing == "whole"


def test_a_phone_photo_is_turned_upright(tmp_path):
    lying, exif = np.full((300, 400, 3), (0, 0, 255), np.uint8), PIL.Image.Exif()
    lying[:, :200], exif[0x0112] = (255, 0, 0), 6
    write(tmp_path / "thing" / "photo.jpeg", lying, exif=exif)
    image = load_dataset(tmp_path, 28).images[0]
    assert (image[2].argmax(1) == 0).all() and (image[-2].argmax(1) == 2).all()


def test_a_zip_reads_as_its_folder_and_train_and_test_stay_apart(tmp_path):
    write_folders(tmp_path / "set" / "all" / "train", COLOURS, 3)
    write_folders(tmp_path / "set" / "all" / "test", COLOURS, 1, seed=1)
    shutil.make_archive(tmp_path / "set", "zip", tmp_path / "set")
    for part, count in (("train", 9), ("test", 3)):
        plain, zipped = (load_dataset(tmp_path / n, 28, part=part) for n in ("set", "set.zip"))
        assert len(plain) == count and np.array_equal(plain.images, zipped.images)


def test_drawings_are_centred_whatever_their_place_and_size(tmp_path):
    data = load_dataset(write_folders(tmp_path, {"H": "H"}, draw=letter), 28)
    assert data.framing == "ink"
    for image in data.images:
        assert np.flatnonzero(image.max((1, 2)) > 100)[[0, -1]] == pytest.approx((3, 24), abs=1)


@pytest.mark.parametrize(
    "content",
    [
        TABLE.encode(),
        TABLE.replace(",", ";").replace("\n", "\r\n").encode("utf-8-sig"),
        TABLE.replace(",", "\t").encode("utf-16"),
        TABLE.encode("cp1252"),
        ("Our grasps, 2nd try\n\n" + TABLE + ",\n").encode(),
        'Grasp, Notes, Object\n"pinch","a, b",1.0\ncôté ,,02\npinch,,10'.encode(),
        "OBJ1,pinch\nobj2,côté\nobj10,Pinch\n".encode(),
    ],
)
def test_label_tables_as_spreadsheets_save_them(tmp_path, content):
    (tmp_path / "labels.csv").write_bytes(content)
    data = load_dataset(write_folders(tmp_path, OBJECTS), 28, tmp_path / "labels.csv")
    assert counts(data) == {"côté": 4, "pinch": 8} and len(set(data.groups)) == 3


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("object,grasp\n1,pinch\n2,tripod\n", "obj10"),
        (TABLE + "2,pinch\n", "two labels"),
        ("object\n1\n", "two columns"),
        ("object,grasp\n1,\n2,\n10,\n", "labels nothing"),
        ("PK\3\4\0\0", "save it as CSV"),
    ],
)
def test_a_table_that_does_not_match_is_named(tmp_path, text, words):
    table = tmp_path / "labels.csv"
    table.write_text(text, encoding="utf-8")
    message = refusal(write_folders(tmp_path, OBJECTS), table)
    assert str(table) in message and words in message


def test_the_washington_layout_gives_colour_crops_by_instance(tmp_path, caplog):
    rng, table = np.random.default_rng(0), tmp_path / "grasps.csv"
    for thing in ("apple_1", "apple_2", "coffee_mug_1", "kleenex_1"):
        folder = tmp_path / "rgbd-dataset" / thing[:-2] / thing
        for kind in ("1_crop", "2_crop", "1_depthcrop", "1_maskcrop"):
            write(folder / f"{thing}_1_{kind}.png", blob(COLOURS["red"], rng))
        (folder / f"{thing}_1_1_loc.txt").write_text("1,2")
    assert counts(load_dataset(tmp_path, 48)) == {"apple": 4, "coffee_mug": 2, "kleenex": 2}
    table.write_text("category,grasp\napple,tripod\ncoffee_mug,neutral\nkleenex,\npear,tripod\n")
    data = load_dataset(tmp_path, 48, table)
    assert counts(data) == {"neutral": 2, "tripod": 4} and len(set(data.groups)) == 3
    assert str(table) in caplog.text and "pear" in caplog.text


def test_idx_files_give_their_part_and_are_checked(tmp_path):
    images = np.random.default_rng(0).integers(0, 256, (6, 28, 28))
    for name, rows, end in (("train", slice(4), ".gz"), ("t10k", slice(4, 6), "")):
        write_idx(tmp_path / f"{name}-images-idx3-ubyte{end}", images[rows])
        write_idx(tmp_path / f"{name}-labels-idx1-ubyte{end}", np.array([7, 3, 7, 7, 3, 3])[rows])
    assert counts(load_dataset(tmp_path, 48)) == {"3": 1, "7": 3}
    assert np.array_equal(load_dataset(tmp_path, 28, part="test").images[..., 1], images[4:])
    labels = tmp_path / "train-labels-idx1-ubyte.gz"
    write_idx(labels, np.zeros(5))
    assert f"{labels} has 5 labels for 4" in refusal(tmp_path)
    labels.write_bytes(labels.read_bytes()[:15])
    assert f"{labels}: it is damaged" in refusal(tmp_path)


def test_an_empty_class_a_corrupt_picture_and_no_data_are_named(tmp_path):
    assert "no pictures" in refusal(tmp_path) and "no folder" in refusal(tmp_path / "absent")
    cut = write_folders(tmp_path, COLOURS) / "red" / "2.png"
    assert "no class folders" in refusal(cut.parent)
    cut.write_bytes(cut.read_bytes()[:200])
    assert str(cut) in refusal(tmp_path)
    (tmp_path / "pink").mkdir()
    assert f"{tmp_path / 'pink'} has no pictures" in refusal(tmp_path)


@pytest.mark.parametrize("name", ["ble\u0301/{}.png", "blé\\{}.png", "./blé/{}.png"])
def test_zips_as_macos_and_powershell_make_them(tmp_path, name):
    """Names are UTF-8 without the flag that says so."""
    picture = (write_folders(tmp_path / "source", COLOURS, 1) / "red" / "0.png").read_bytes()
    names = [name.format(1).encode(), name.format(2).encode(), b"red/3.png", b"__MACOSX/._3.png"]
    stand_ins = [str(number) * len(each) for number, each in enumerate(names)]
    with zipfile.ZipFile(path := tmp_path / "set.zip", "w") as archive:
        for stand_in in stand_ins:
            archive.writestr(stand_in, picture)
    for stand_in, real in zip(stand_ins, names, strict=True):
        path.write_bytes(path.read_bytes().replace(stand_in.encode(), real))
    assert counts(load_dataset(path, 28)) == {"blé": 2, "red": 1}


def test_idx_labels_may_be_packed_when_the_images_are_not(tmp_path):
    write_idx(tmp_path / "TRAIN-IMAGES-IDX3-UBYTE", np.zeros((2, 28, 28)))
    write_idx(tmp_path / "train-labels-idx1-ubyte.gz", np.arange(2))
    data = load_dataset(tmp_path, 48)
    assert counts(data) == {"0": 1, "1": 1} and data.is_grey()
    assert data.select(np.array([1])).images.strides[-1] == 0  # grey is held once


def test_phone_photos_in_a_folder_are_read_whatever_their_format(tmp_path):
    photo = np.full((900, 1200, 3), COLOURS["red"], np.uint8)
    for name in ("a.HEIC", "b.JPG", "c.webp", "d.tif"):
        write(tmp_path / "my cup" / name, photo)
    (tmp_path / "my cup" / "a.MOV").write_text("a live photo's film")
    data = load_dataset(tmp_path, 28)
    assert counts(data) == {"my cup": 4}
    assert np.abs(data.images - np.array(COLOURS["red"])).max() <= 4
