"""What each sensor sees of a world's visuals."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tanav_core.geometry import Bytes, Floats
from tanav_core.robot import Camera, Laser
from tanav_sim.render.embree import Scene
from tanav_sim.render.rays import Rays, depth_rays, laser_rays, picture_rays
from tanav_sim.render.shading import pack_lights, shade
from tanav_sim.render.surfaces import encode, pack_surfaces
from tanav_sim.world.scene import Shape, World, all_triangles


class Renderer:
    """Casts rays at a world's visuals, as Gazebo's cameras and GPU lidar do.

    Poses are 4x4 matrices in the world frame. Noise and range limits are left to the caller.
    `props` are rigid things that move; each is seen where a call's `placed` poses put it.
    """

    def __init__(self, world: World, props: Sequence[list[Shape]] = ()) -> None:
        groups = [world.visuals, *props]
        triangles = [all_triangles(group) for group in groups]
        self._scene, *self._props = map(Scene, triangles)
        self._firsts: list[int] = np.cumsum([len(each) for each in triangles]).tolist()
        self._surfaces = pack_surfaces([shape for group in groups for shape in group])
        self._lights = pack_lights(world.lights)
        self._ambient = np.array(world.ambient, np.float32)
        sky = encode(np.clip(world.background, 0, 1, dtype=np.float32))
        self._background = np.round(sky * 255).astype(np.uint8)

    def picture(self, camera: Camera, pose: Floats, placed: Sequence[Floats] = ()) -> Bytes:
        """The (h, w, 3) RGB picture from the camera's body frame, x forward and z up."""
        rays, lens = picture_rays(camera), camera.intrinsics()
        picture = np.empty((camera.height * camera.width, 3), np.uint8)
        shade(
            self._trace(rays, pose, placed),
            rays.pixels,
            1 / math.sqrt(lens.fx * lens.fy),
            self._surfaces,
            self._lights,
            self._ambient,
            self._background,
            picture,
        )
        return picture.reshape(camera.height, camera.width, 3)

    def depth(
        self, camera: Camera, optical_pose: Floats, placed: Sequence[Floats] = ()
    ) -> NDArray[np.float32]:
        """(h, w) metres along a pinhole's optical axis; inf where nothing is hit."""
        depths = self._distances(depth_rays(camera), optical_pose, placed)
        return depths.reshape(camera.height, camera.width)

    def ranges(
        self, laser: Laser, pose: Floats, placed: Sequence[Floats] = ()
    ) -> NDArray[np.float32]:
        """Metres along each beam; inf where nothing is hit."""
        return self._distances(laser_rays(laser), pose, placed)

    def _distances(self, rays: Rays, pose: Floats, placed: Sequence[Floats]) -> NDArray[np.float32]:
        return self._trace(rays, pose, placed).take(rays.distances)

    def _trace(self, rays: Rays, pose: Floats, placed: Sequence[Floats]) -> NDArray[np.float32]:
        hits = self._scene.trace(rays.directions, pose)
        for prop, at, first in zip(self._props, placed, self._firsts, strict=False):
            prop.overlay(hits, at, first)
        return hits
