"""Packets of rays, traced by the Embree 4 library that embreex ships.

embreex's own `run` takes one ray at a time. Embree's C interface also takes packets, which are
about twice as fast for rays that leave one point, so numba calls that interface directly.
"""

from __future__ import annotations

import ctypes
import weakref
from ctypes import c_int, c_size_t, c_void_p
from typing import Any

import numpy as np
from embreex import rtcore_scene
from numba import njit
from numpy.typing import NDArray

from tanav_core.geometry import Floats

PACKET = 16

# The rows of an RTCRayHit16, each of PACKET 32-bit values.
ORIGIN, NEAR, DIRECTION, TIME, DISTANCE, MASK = 0, 3, 4, 7, 8, 9
NORMAL, U, V, TRIANGLE, GEOMETRY, ROWS = 12, 15, 16, 17, 18, 21

_TRIANGLES, _INDEX_BUFFER, _VERTEX_BUFFER, _UINT3, _FLOAT3 = 0, 0, 1, 0x5003, 0x9003
_ROBUST, _COHERENT = 1 << 2, 1 << 16
_ALIGNMENT = 64

_library = ctypes.CDLL(rtcore_scene.__file__)


def _function(name: str, result: Any, *arguments: Any) -> Any:
    function = getattr(_library, name)
    function.restype, function.argtypes = result, arguments
    return function


_new_device = _function("rtcNewDevice", c_void_p, ctypes.c_char_p)
_release_device = _function("rtcReleaseDevice", None, c_void_p)
_new_scene = _function("rtcNewScene", c_void_p, c_void_p)
_set_flags = _function("rtcSetSceneFlags", None, c_void_p, c_int)
_commit_scene = _function("rtcCommitScene", None, c_void_p)
_release_scene = _function("rtcReleaseScene", None, c_void_p)
_new_geometry = _function("rtcNewGeometry", c_void_p, c_void_p, c_int)
_new_buffer = _function(
    "rtcSetNewGeometryBuffer", c_void_p, c_void_p, c_int, c_int, c_int, c_size_t, c_size_t
)
_commit_geometry = _function("rtcCommitGeometry", None, c_void_p)
_attach_geometry = _function("rtcAttachGeometry", c_int, c_void_p, c_void_p)
_release_geometry = _function("rtcReleaseGeometry", None, c_void_p)
_intersect = _function("rtcIntersect16", None, c_size_t, c_size_t, c_size_t, c_size_t)


class Scene:
    """Triangles, ready for rays. A scene holds a pointer, so it refuses to be pickled."""

    def __init__(self, triangles: Floats) -> None:
        device = _new_device(b"threads=1")
        self._scene = c_void_p(_new_scene(device))
        _set_flags(self._scene, _ROBUST)
        if len(triangles):
            _attach(device, self._scene, triangles)
        _commit_scene(self._scene)
        _release_device(device)
        weakref.finalize(self, _release_scene, self._scene)
        self._valid = _aligned(PACKET).view(np.int32)
        self._valid[:] = -1
        self._arguments = np.array([_COHERENT, -1] + [0] * 8, np.int32)
        self._ball = _ball(triangles)

    def trace(self, directions: NDArray[np.float32], pose: Floats) -> NDArray[np.float32]:
        """(n, ROWS, PACKET) hits of (n, 3, PACKET) directions given in the frame at `pose`.

        Distances are in lengths of the direction, and infinite where nothing is hit.
        """
        hits = _aligned(len(directions) * ROWS * PACKET).reshape(-1, ROWS, PACKET)
        matrix = np.ascontiguousarray(pose, np.float32)
        scene = self._scene.value or 0
        _trace(_intersect, scene, self._valid, self._arguments, directions, matrix, hits)
        return hits

    def overlay(self, hits: NDArray[np.float32], pose: Floats, first: int) -> None:
        """Put this scene, standing at `pose`, in front of what the `hits` show behind it.

        Its triangles are numbered from `first`.
        """
        scene, matrix = self._scene.value or 0, np.ascontiguousarray(pose, np.float32)
        _overlay(_intersect, scene, self._valid, self._arguments, self._ball, matrix, first, hits)


def _ball(triangles: Floats) -> NDArray[np.float32]:
    """The centre and radius of a ball that holds the triangles."""
    corners = triangles.reshape(-1, 3) if len(triangles) else np.zeros((1, 3))
    low, high = corners.min(axis=0), corners.max(axis=0)
    return np.array([*(low + high) / 2, np.linalg.norm(high - low) / 2], np.float32)


def _attach(device: int, scene: c_void_p, triangles: Floats) -> None:
    geometry = _new_geometry(device, _TRIANGLES)
    corners = np.ascontiguousarray(triangles, np.float32).reshape(-1, 3)
    indices = np.arange(len(corners), dtype=np.uint32).reshape(-1, 3)
    for kind, layout, rows in (
        (_VERTEX_BUFFER, _FLOAT3, corners),
        (_INDEX_BUFFER, _UINT3, indices),
    ):
        buffer = _new_buffer(geometry, kind, 0, layout, rows.strides[0], len(rows))
        ctypes.memmove(buffer, rows.ctypes.data, rows.nbytes)
    _commit_geometry(geometry)
    _attach_geometry(scene, geometry)
    _release_geometry(geometry)


@njit(cache=True)
def _aligned(count: int) -> NDArray[np.float32]:
    spare = np.empty(count + _ALIGNMENT, np.float32)
    start = (_ALIGNMENT - np.int64(spare.ctypes.data) % _ALIGNMENT) // spare.itemsize
    return spare[start : start + count]


@njit(cache=True, nogil=True)
def _trace(
    intersect: Any,
    scene: int,
    valid: NDArray[np.int32],
    arguments: NDArray[np.int32],
    directions: NDArray[np.float32],
    pose: NDArray[np.float32],
    hits: NDArray[np.float32],
) -> None:
    integers = hits.view(np.int32)
    for i in range(len(directions)):
        for axis in range(3):
            x, y, z, origin = pose[axis, 0], pose[axis, 1], pose[axis, 2], pose[axis, 3]
            for k in range(PACKET):
                hits[i, ORIGIN + axis, k] = origin
                hits[i, DIRECTION + axis, k] = (
                    x * directions[i, 0, k] + y * directions[i, 1, k] + z * directions[i, 2, k]
                )
        for k in range(PACKET):
            hits[i, NEAR, k] = hits[i, TIME, k] = 0.0
            hits[i, DISTANCE, k] = np.inf
            integers[i, MASK, k] = integers[i, TRIANGLE, k] = integers[i, GEOMETRY, k] = -1
        intersect(valid.ctypes.data, scene, hits[i].ctypes.data, arguments.ctypes.data)


@njit(cache=True, nogil=True)
def _overlay(
    intersect: Any,
    scene: int,
    valid: NDArray[np.int32],
    arguments: NDArray[np.int32],
    ball: NDArray[np.float32],
    pose: NDArray[np.float32],
    first: int,
    hits: NDArray[np.float32],
) -> None:
    local = _aligned(ROWS * PACKET).reshape(ROWS, PACKET)
    numbers, integers = local.view(np.int32), hits.view(np.int32)
    eye = hits[0, ORIGIN : ORIGIN + 3, 0] - pose[:3, 3]
    to_ball = (pose[:3, :3] * ball[:3]).sum(axis=1) - eye
    x, y, z, radius = to_ball[0], to_ball[1], to_ball[2], ball[3]
    for i in range(len(hits)):
        if not _may_meet(hits, i, x, y, z, radius):
            continue
        for axis in range(3):
            a, b, c = pose[0, axis], pose[1, axis], pose[2, axis]
            for k in range(PACKET):
                dx, dy = hits[i, DIRECTION, k], hits[i, DIRECTION + 1, k]
                local[ORIGIN + axis, k] = a * eye[0] + b * eye[1] + c * eye[2]
                local[DIRECTION + axis, k] = a * dx + b * dy + c * hits[i, DIRECTION + 2, k]
        for k in range(PACKET):
            local[NEAR, k] = local[TIME, k] = 0.0
            local[DISTANCE, k] = hits[i, DISTANCE, k]
            numbers[MASK, k] = numbers[TRIANGLE, k] = numbers[GEOMETRY, k] = -1
        intersect(valid.ctypes.data, scene, local.ctypes.data, arguments.ctypes.data)
        for k in range(PACKET):
            if numbers[TRIANGLE, k] >= 0:
                integers[i, TRIANGLE, k] = first + numbers[TRIANGLE, k]
                for row in (DISTANCE, U, V):
                    hits[i, row, k] = local[row, k]
                nx, ny, nz = local[NORMAL, k], local[NORMAL + 1, k], local[NORMAL + 2, k]
                for axis in range(3):
                    a, b, c = pose[axis, 0], pose[axis, 1], pose[axis, 2]
                    hits[i, NORMAL + axis, k] = a * nx + b * ny + c * nz


@njit(cache=True, inline="always", error_model="numpy")
def _may_meet(
    hits: NDArray[np.float32], i: int, x: float, y: float, z: float, radius: float
) -> bool:
    """Whether a ray of packet `i` passes through a ball at (x, y, z) from the rays' origin."""
    outside = x * x + y * y + z * z - radius * radius
    meets = outside <= 0
    for k in range(PACKET):
        dx, dy, dz = hits[i, DIRECTION, k], hits[i, DIRECTION + 1, k], hits[i, DIRECTION + 2, k]
        along = dx * x + dy * y + dz * z
        meets |= along * abs(along) >= outside * (dx * dx + dy * dy + dz * dz)
    return meets
