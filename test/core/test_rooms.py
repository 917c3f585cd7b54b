import math
import subprocess
import sys

import numpy as np
import pytest

from tanav_core.errors import InputError
from tanav_core.geometry import Pose
from tanav_core.rooms.augmentation import Variation
from tanav_core.rooms.distillation import FRAMES_PER_ROOM, distil
from tanav_core.rooms.names import checked
from tanav_core.rooms.networks import DagCnn
from tanav_core.rooms.small import SmallClassifier
from tanav_core.rooms.steady import Steady
from tanav_core.rooms.views import HEADINGS, perspective_views, telling_frames
from tanav_core.rooms.voting import vote
from tanav_description import load_robot

RED, BLUE = np.array([0.9, 0.1]), np.array([0.1, 0.9])


@pytest.fixture(scope="module")
def pinhole():
    return load_robot("tracked").camera


def paint(*colour):
    return np.full((12, 16, 3), colour, np.uint8)


@pytest.mark.parametrize("names", [[], [" "], ["Unknown"], ["Living_Room", "livingroom"]])
def test_names_that_cannot_be_chosen_among_are_refused(names):
    with pytest.raises(InputError):
        checked(names)


def test_the_dag_cnn_has_two_branches_of_three_shrinking_kernels():
    network = DagCnn(4)
    for branch in network.children():
        *kernels, head = [layer.kernel_size[0] for layer in branch if hasattr(layer, "groups")]
        assert kernels[0] > kernels[1] > kernels[2] > head == 1
        assert len(kernels) == 3
    assert len(list(network.children())) == 2


def test_varied_pictures_keep_their_content_mirrored_or_not():
    ramp = np.tile(np.arange(0, 200, 2, np.uint8)[:, None], (8, 100, 1, 3))
    varied = Variation(1.0, 0.0, mirror=True).apply(ramp, (50, 50), np.random.default_rng(0))
    rise = varied[:, 0, -1, 0].astype(int) - varied[:, 0, 0, 0]
    assert (rise[::2] < -170).all()
    assert (rise[1::2] > 170).all()


def test_views_of_a_panorama_look_as_a_pinhole_would(room_stage, hsr):
    views = perspective_views(room_stage.picture(Pose(-1, 0, 0)), hsr.camera)
    lens = {"lens": "pinhole", "width": 224, "height": 157, "fov": math.radians(110)}
    camera = hsr.camera.model_copy(update=lens)
    for quarter, view in enumerate(views):
        pose = Pose(-1, 0, quarter * math.pi / 2).matrix() @ camera.mount.matrix()
        direct = room_stage.renderer.picture(camera, pose)[np.linspace(0, 156, 168).astype(int)]
        assert np.abs(view.astype(int) - direct).mean() < 6


def test_a_forward_camera_is_made_to_look_across_the_room_in_every_direction(pinhole):
    poses = np.random.default_rng(0).uniform((3, 5, -math.pi), (7, 9, math.pi), (2000, 3))
    chosen = poses[telling_frames(poses, pinhole)]
    ahead = chosen[:, :2] + 2 * np.c_[np.cos(chosen[:, 2]), np.sin(chosen[:, 2])]
    assert len(chosen) == HEADINGS
    assert np.hypot(*(ahead - (5, 7)).T).max() < 1
    assert telling_frames(poses[:1], pinhole).tolist() == [0]


class BiasedTeacher:
    names = ("red", "green", "blue", "hallway")

    def logits(self, picture):
        return np.array([*picture[0, 0] / 100, 2.5])


def test_a_name_that_fits_everywhere_wins_only_where_no_other_does(pinhole):
    rooms = [[paint(*colour)] for colour in (*(200 * np.eye(3)), (200, 0, 0), (0, 0, 0))]
    assert vote(BiasedTeacher(), rooms, pinhole).argmax(1).tolist() == [0, 1, 2, 0, 3]


def test_a_room_by_itself_is_named_by_the_mean_of_its_frames(pinhole):
    teacher = BiasedTeacher()
    teacher.names, teacher.logits = ("red", "blue"), lambda picture: picture[0, 0, ::2] / 100
    frames = [paint(200, 0, 0), paint(200, 0, 0), paint(0, 0, 100)]
    assert vote(teacher, [frames], pinhole)[0, 0] == pytest.approx(1 / (1 + math.exp(-1)))
    with pytest.raises(InputError, match="a frame of each"):
        vote(teacher, [frames, []], pinhole)


def test_the_student_tells_fresh_frames_apart_without_torch(tmp_path):
    frames = [paint(200, 60, 60), paint(60, 60, 200), paint(200, 60, 60)]
    network = distil(frames, np.array([0, 1, -1]), ["Ana's room", "küche"], steps=40)
    assert SmallClassifier(network).probabilities(paint(70, 50, 190))[1] > 0.7
    assert SmallClassifier(network).probabilities(paint(0, 0, 0)).max() < 0.3
    (tmp_path / "rooms.onnx").write_bytes(network)
    code = (
        "import sys, numpy as np; sys.modules['torch'] = None\n"
        "from tanav_core.rooms import model, small, steady\n"
        "student = small.SmallClassifier(open('rooms.onnx', 'rb').read())\n"
        "shares = student.probabilities(np.full((120, 160, 3), (190, 70, 50), np.uint8))\n"
        "print(student.names[shares.argmax()])"
    )
    said = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)
    assert said == "Ana's room\n"


def test_of_a_long_drive_only_a_bounded_spread_of_frames_is_read():
    read = []

    class Frames:
        def __len__(self):
            return 720_000

        def __getitem__(self, index):
            read.append(index)
            return paint(0, 0, 0)

    distil(Frames(), np.r_[np.zeros(719_990, int), [-1] * 7, [1] * 3], ["a", "b"], steps=1)
    assert read == sorted(set(read))
    assert len(read) == FRAMES_PER_ROOM + 3
    assert read[-4:] == [719_989, 719_997, 719_998, 719_999]


@pytest.mark.parametrize("labels", [[0], [0, 2], [-1, -1], [-2, 0]])
def test_labels_that_fit_neither_frames_nor_names_are_refused(labels):
    with pytest.raises(InputError):
        distil([paint(0, 0, 0)] * 2, np.array(labels), ["a", "b"])


def test_one_odd_frame_does_not_change_the_steady_answer_but_driving_on_does():
    steady = Steady(["red", "blue"])
    stream = [RED] * 5 + [BLUE] + [RED] * 5 + [BLUE] * 8
    said = [steady.update(p, i / 10, Pose(0.03 * i)).name for i, p in enumerate(stream)]
    assert said[:12] == ["red"] * 12
    assert said[-5:] == ["blue"] * 5


def test_the_steady_answer_does_not_depend_on_the_frame_rate():
    def after_a_second(rate):
        steady = Steady(["red", "blue"])
        steady.update(RED, 0, Pose())
        return [steady.update(BLUE, i / rate, Pose(i / rate / 5)) for i in range(1, rate + 1)][-1]

    assert after_a_second(2).probability == pytest.approx(after_a_second(30).probability)


def test_an_unsure_classifier_says_unknown_and_a_clock_that_jumps_back_starts_afresh():
    steady = Steady(["red", "blue"])
    assert steady.update(np.array([0.4, 0.3]), 100, Pose()) == ("unknown", 0.4)
    assert steady.update(BLUE, 0, Pose()) == ("blue", 0.9)
    assert steady.update(RED, 0.1, Pose(math.nan)) == ("red", 0.9)
