import math

import numpy as np
import pytest
import trimesh
from PIL import Image

from tanav_core.errors import InputError
from tanav_sim.world import load_world
from tanav_sim.world.scene import all_triangles, area_vectors

CUBE = "<box><size>1 1 1</size></box>"
DAE = """<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset><unit meter="0.01"/><up_axis>Y_UP</up_axis></asset>
<library_geometries><geometry id="g"><mesh>
<source id="p"><float_array id="a" count="9">0 0 0 100 0 0 0 200 0</float_array>
<technique_common><accessor source="#a" count="3" stride="3"><param name="X" type="float"/>
<param name="Y" type="float"/><param name="Z" type="float"/></accessor></technique_common></source>
<vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
<triangles count="1" material="m"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p>
</triangles></mesh></geometry></library_geometries>
<library_visual_scenes><visual_scene id="s"><node id="n"><translate>0 0 50</translate>
<instance_geometry url="#g"><bind_material><technique_common>
<instance_material symbol="m" target="#absent"/></technique_common></bind_material>
</instance_geometry></node></visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#s"/></scene></COLLADA>"""


def link(geometry=CUBE, extra="", visual="", collision=None):
    return f"""<link name="link">{extra}
        <visual name="v"><geometry>{geometry}</geometry>{visual}</visual>
        <collision name="c"><geometry>{collision or geometry}</geometry></collision></link>"""


def model(body, name="thing"):
    return f'<model name="{name}">{body}</model>'


def include(uri, extra=""):
    return f"<include><uri>{uri}</uri>{extra}</include>"


def mesh(uri, extra=""):
    return f"<mesh><uri>{uri}</uri>{extra}</mesh>"


def write_model(folder, body, listed="model.sdf"):
    folder.mkdir(parents=True)
    (folder / "model.config").write_text(f'<model><sdf version="1.9">{listed}</sdf></model>')
    (folder / "model.sdf").write_text(f"<sdf>{model(body)}</sdf>")


def bounds(shapes):
    corners = all_triangles(shapes).reshape(-1, 3)
    return np.array([corners.min(axis=0), corners.max(axis=0)])


def centre(world):
    return bounds(world.visuals).mean(axis=0)


def volume(shapes):
    triangles = all_triangles(shapes)
    return (triangles[:, 0] * area_vectors(triangles)).sum() / 3


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "worlds").mkdir()
    return tmp_path / "worlds"


@pytest.fixture
def load(folder):
    def load(body, encoding="utf-8"):
        path = folder / "test.world"
        path.write_text(f'<sdf version="1.9">\r\n<world name="w">{body}</world></sdf>', encoding)
        return load_world(str(path))

    return load


@pytest.mark.parametrize(
    ("geometry", "size", "expected"),
    [
        ("<box><size>1 2 3</size></box>", (1, 2, 3), 6),
        ("<cylinder><radius>1</radius><length>3</length></cylinder>", (2, 2, 3), 3 * math.pi),
        ("<cone><radius>1</radius><length>3</length></cone>", (2, 2, 3), math.pi),
        ("<sphere><radius>1</radius></sphere>", (2, 2, 2), 4 / 3 * math.pi),
        ("<capsule><radius>1</radius><length>2</length></capsule>", (2, 2, 4), 10 / 3 * math.pi),
        ("<ellipsoid><radii>1 2 3</radii></ellipsoid>", (2, 4, 6), 8 * math.pi),
        ("<plane><normal>1 0 0</normal><size>2 2</size></plane>", (0, 2, 2), 0),
    ],
)
def test_primitives_have_their_size_and_face_outwards(load, geometry, size, expected):
    world = load(model(link(geometry)))
    assert np.ptp(bounds(world.visuals), axis=0) == pytest.approx(size, abs=1e-6)
    assert volume(world.collisions) == pytest.approx(expected, rel=0.01, abs=1e-9)


@pytest.mark.parametrize(
    "pose",
    [
        "<pose>1 0 0 0 0 1.5707963</pose>",
        '<pose degrees="true">1 0 0 0 0 90</pose>',
        '<pose rotation_format="quat_xyzw">1 0 0 0 0 0.7071068 0.7071068</pose>',
    ],
)
def test_nested_poses_compose(load, pose):
    inner = model("<pose>2 0 0 0 0 0</pose>" + link(extra="<pose>0 1 0 0 0 0</pose>"))
    world = load(model(pose + inner, "outer"))
    assert centre(world) == pytest.approx((0, 2, 0), abs=1e-5)
    assert world.visuals[0].model == "outer"


def test_poses_follow_the_frames_that_they_name(load):
    anchor = model('<pose>5 0 0 0 0 0</pose><frame name="f"><pose>0 1 0 0 0 0</pose></frame>', "a")
    hook = '<frame name="hook" attached_to="a::f"><pose>0 0 2 0 0 0</pose></frame>'
    thing = model('<pose relative_to="hook">1 0 0 0 0 0</pose>' + link())
    assert centre(load(anchor + hook + thing)) == pytest.approx((6, 1, 2))


def test_a_saved_state_overrides_the_written_pose(load):
    state = f"<state>{model('<pose>3 4 0 0 0 0</pose>')}</state>"
    world = load(model("<pose>9 9 9 0 0 0</pose>" + link()) + state)
    assert centre(world) == pytest.approx((3, 4, 0))


@pytest.mark.parametrize(
    "uri",
    [
        "model://crate",
        "../models/crate",
        "file://{}/models/crate/model.sdf",
        "https://models.invalid/1.0/someone/models/crate",
    ],
)
def test_an_include_is_found_locally_and_its_pose_replaces_the_models(load, tmp_path, uri):
    write_model(tmp_path / "models/crate", "<pose>9 9 9 0 0 0</pose>" + link())
    world = load(include(uri.format(tmp_path), "<name>mine</name><pose>1 2 3 0 0 0</pose>"))
    assert centre(world) == pytest.approx((1, 2, 3))
    assert (world.visuals[0].model, world.notes) == ("mine", [])


def test_a_placement_frame_is_what_an_include_places(load, tmp_path):
    foot = '<frame name="foot"><pose>0 0 -0.5 0 0 0</pose></frame>'
    write_model(tmp_path / "models/crate", foot + link())
    placed = "<placement_frame>foot</placement_frame><pose>1 0 0 0 0 0</pose>"
    assert centre(load(include("model://crate", placed))) == pytest.approx((1, 0, 0.5))


@pytest.mark.parametrize("variable", ["GZ_SIM_RESOURCE_PATH", "GAZEBO_MODEL_PATH"])
def test_gazebos_search_paths_are_used(load, tmp_path, monkeypatch, variable):
    write_model(tmp_path / "elsewhere/crate", link())
    monkeypatch.setenv(variable, f"{tmp_path / 'absent'}:{tmp_path / 'elsewhere'}")
    assert len(load(include("model://crate")).visuals) == 1


def test_the_sun_and_the_ground_plane_are_built_in(load):
    world = load(include("model://sun") + include("https://a.invalid/1.0/b/models/Ground Plane"))
    assert world.lights[0].distant
    assert bounds(world.collisions) == pytest.approx(np.array([[-50, -50, 0], [50, 50, 0]]))
    assert world.notes == []


def test_what_is_missing_is_substituted_with_one_line_each(load, tmp_path, folder):
    write_model(tmp_path / "models/crate", link(mesh("gone.dae"), collision=CUBE), "absent.sdf")
    (folder / "damaged.dae").write_text("<COLLADA")
    albedo = "<material><pbr><metal><albedo_map>gone.png</albedo_map></metal></pbr></material>"
    world = load(
        include("model://crate") * 2
        + include("model://nothing")
        + model(link(visual=albedo, collision=mesh("damaged.dae")))
    )
    assert volume(world.visuals) == volume(world.collisions) == pytest.approx(3)
    names = ["absent.sdf", "model://nothing", "gone.dae", "gone.png", "damaged.dae"]
    assert [sum(name in note for note in world.notes) for name in names] == [1] * 5
    assert len(world.notes) == 5


def test_collada_keeps_units_nodes_and_geometry_with_a_broken_material(load, folder):
    (folder / "part.DAE").write_text(DAE)
    world = load(model(link(mesh("part.DAE", "<scale>2 1 1</scale>"))))
    assert bounds(world.visuals) == pytest.approx(np.array([[0, 0, 0.5], [2, 2, 0.5]]))
    assert len(world.notes) == 1


@pytest.mark.parametrize("suffix", ["obj", "stl", "glb"])
def test_a_mirrored_mesh_still_faces_outwards(load, folder, suffix):
    trimesh.creation.box((1, 2, 3)).export(folder / f"part.{suffix}")
    world = load(model(link(mesh(f"part.{suffix}", "<scale>-1 1 1</scale>"))))
    assert volume(world.collisions) == pytest.approx(6)


@pytest.mark.parametrize("suffix", ["obj", "glb"])
def test_a_mesh_brings_its_texture(load, folder, suffix):
    uv = [[0, 0], [1, 0], [0, 0.5]]
    visual = trimesh.visual.TextureVisuals(uv, image=Image.new("RGB", (4, 4), (10, 200, 30)))
    trimesh.Trimesh(np.eye(3), [[0, 1, 2]], visual=visual).export(folder / f"part.{suffix}")
    (shape,) = load(model(link(mesh(f"part.{suffix}")))).visuals
    assert shape.material.texture[0, 0].tolist() == [10, 200, 30]
    assert shape.uv[0] == pytest.approx(np.array(uv))


def test_an_obj_keeps_its_colour_when_its_texture_is_missing(load, folder):
    (folder / "a.obj").write_text("mtllib a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    (folder / "a.mtl").write_text("newmtl m\nKd 1 0 0.2\nmap_Kd gone.png\n")
    world = load(model(link(mesh("a.obj"))))
    assert world.visuals[0].material.colour == pytest.approx((1, 0, 0.2), abs=0.01)
    assert "gone.png" in world.notes[0]


@pytest.mark.parametrize(
    "material", ["<diffuse>1 0 0 1</diffuse>", "<script><name>Gazebo/Red</name></script>"]
)
def test_a_visual_takes_its_colour_from_sdf(load, material):
    world = load(model(link(visual=f"<material>{material}</material>")))
    assert world.visuals[0].material.colour == (1, 0, 0)


def test_rooms_are_read_from_a_file_with_a_bom_and_an_undeclared_prefix(load):
    room = '<tanav:room name="bedroom 1" kind="bedroom">0 0 2 0 2 3</tanav:room>'
    (read,) = load(room, "utf-8-sig").rooms
    assert (read.name, read.kind) == ("bedroom 1", "bedroom")
    assert read.outline.tolist() == [[0, 0], [2, 0], [2, 3]]


def test_a_raised_floor_is_brought_to_zero_but_a_roof_is_not(load):
    slab = link("<box><size>6 6 0.2</size></box>")
    wall = link("<box><size>0.1 6 4</size></box>")
    parts = zip((slab, slab, wall), (0.2, 2.5, 2), strict=True)
    body = "".join(model(f"<pose>0 0 {z} 0 0 0</pose>{part}") for part, z in parts)
    world = load(body + include("model://ground_plane"))
    assert world.floor_height == pytest.approx(0.3)
    assert bounds(world.collisions[:1])[1, 2] == pytest.approx(0)


def test_a_table_top_is_not_taken_for_the_floor(load):
    table = model("<pose>0 0 0.7 0 0 0</pose>" + link("<box><size>3 2 0.05</size></box>"))
    vase = model("<pose>0 0 1.2 0 0 0</pose>" + link())
    assert load(include("model://ground_plane") + table + vase).floor_height == 0


def test_an_include_cycle_is_refused(load, tmp_path):
    write_model(tmp_path / "models/a", include("model://b"))
    write_model(tmp_path / "models/b", include("model://a"))
    with pytest.raises(InputError, match="model://a includes itself"):
        load(include("model://a"))


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("<model>", "Cannot read"),
        (model("<pose>1 2 three 0 0 0</pose>"), "three"),
        (model("<pose>1 2 nan 0 0 0</pose>"), "nan"),
        (model("<pose>1 2</pose>"), "needs 6 numbers"),
        (model('<pose relative_to="nowhere"/>'), "nowhere"),
        (model('<pose relative_to="thing"/>'), "relative to itself"),
        ('<tanav:room name="hall">0 0 1</tanav:room>', "hall"),
    ],
)
def test_a_malformed_world_is_refused(load, body, message):
    with pytest.raises(InputError, match=message):
        load(body)


@pytest.mark.parametrize("name", ["absent.world", "house:", "house:-1", "house:x", "", "x" * 999])
def test_an_unknown_name_is_refused(name):
    with pytest.raises(InputError, match=f"'{name}'"):
        load_world(name)


def test_a_folder_without_a_world_is_refused(folder):
    with pytest.raises(InputError, match="exactly one world"):
        load_world(str(folder))


def test_a_generated_house_loads_whole():
    world = load_world("house")
    assert (world.notes, world.floor_height) == ([], 0)
    assert "kitchen" in {room.kind for room in world.rooms}


def test_the_aws_house_lacks_only_textures(test_data):
    world = load_world(str(test_data / "worlds/aws_small_house"))
    walls = [shape for shape in world.collisions if shape.model == "HouseWallB_01_001"]
    assert bounds(walls) == pytest.approx(np.array([[-9.5, -5.7, 0], [9.5, 5.7, 3]]), abs=0.01)
    assert all(note.startswith("texture") for note in world.notes)


def test_megaweb_has_its_raised_floor_and_its_chairs(test_data):
    world = load_world(str(test_data / "worlds/megaweb2015"))
    chair = [shape for shape in world.visuals if shape.model == "chair2"]
    assert world.floor_height == pytest.approx(0.3, abs=0.01)
    assert bounds(chair)[:, 2] == pytest.approx((0, 0.77), abs=0.02)
