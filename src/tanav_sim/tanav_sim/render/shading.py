"""Diffuse lighting without shadows, so a spot has one colour from wherever it is seen.

The terms are those of Gazebo's Ogre 2 engine, so that a world looks the same in both simulators.
Lights and plain colours are linear; textures and pictures are sRGB.
"""

from __future__ import annotations

import math

import numpy as np
from numba import njit
from numpy.typing import NDArray

from tanav_core.geometry import Bytes, Ints
from tanav_sim.render.embree import DIRECTION, DISTANCE, NORMAL, ORIGIN, PACKET, TRIANGLE, U, V
from tanav_sim.render.surfaces import Surfaces, encode, sample
from tanav_sim.world.scene import Light

Singles = NDArray[np.float32]
_f = np.float32
_SUN_DISTANCE = 1e4
_CONSTANT_FADING = 0.5
"""Ogre 2 puts this in the place of every light's own constant attenuation."""
_DIFFUSED = 1 / 1.51
"""The share of direct light that a rough surface scatters."""
_AMBIENT = 1 / math.pi
_BATCH = 16
_POINT, _FACING, _LIGHT, _FOOTPRINT = 0, 3, 6, 9


def pack_lights(lights: list[Light]) -> Singles:
    """(n, 13): position, colour, two attenuations, reach, axis and the cosine of half the cone."""
    rows = []
    for light in lights:
        axis = light.pose[:3, :3] @ light.direction
        axis /= max(float(np.linalg.norm(axis)), 1e-9)
        colour = np.multiply(light.colour, _DIFFUSED)
        if light.distant:
            unfaded = colour * _CONSTANT_FADING
            rows.append([*(-axis * _SUN_DISTANCE), *unfaded, 0, 0, 1e9, *axis, -2])
        else:
            cone = math.cos(light.cone / 2) if light.cone < math.tau else -2
            position = light.pose[:3, 3]
            rows.append([*position, *colour, *light.attenuation[1:], light.reach, *axis, cone])
    return np.array(rows, np.float32).reshape(-1, 13)


@njit(cache=True, nogil=True)
def shade(
    hits: Singles,
    pixels: Ints,
    pixel_angle: float,
    surfaces: Surfaces,
    lights: Singles,
    ambient: Singles,
    background: Bytes,
    picture: Bytes,
) -> None:
    """Colour the (n, 3) `picture` from packets of hits, in batches that stay in the cache."""
    work = np.zeros((10, _BATCH * PACKET), np.float32)
    for first in range(0, len(hits), _BATCH):
        batch = hits[first : first + _BATCH]
        _locate(batch, _f(pixel_angle), work)
        _illuminate(lights, ambient, work)
        _paint(batch, pixels[first : first + _BATCH], surfaces, background, work, picture)


@njit(cache=True, fastmath={"contract", "arcp", "afn"}, error_model="numpy")
def _locate(hits: Singles, pixel_angle: np.float32, work: Singles) -> None:
    """Find each hit's position, its normal on the side seen, and the metres its pixel covers."""
    for i in range(len(hits)):
        for k in range(PACKET):
            hit = hits[i, DISTANCE, k] < np.inf
            t = hits[i, DISTANCE, k] if hit else _f(0)
            nx = hits[i, NORMAL, k] if hit else _f(1)
            ny = hits[i, NORMAL + 1, k] if hit else _f(0)
            nz = hits[i, NORMAL + 2, k] if hit else _f(0)
            dx, dy, dz = hits[i, DIRECTION, k], hits[i, DIRECTION + 1, k], hits[i, DIRECTION + 2, k]
            along = nx * dx + ny * dy + nz * dz
            scale = (_f(-1) if along > 0 else _f(1)) / np.sqrt(nx * nx + ny * ny + nz * nz)
            j = i * PACKET + k
            work[_POINT, j] = hits[i, ORIGIN, k] + t * dx
            work[_POINT + 1, j] = hits[i, ORIGIN + 1, k] + t * dy
            work[_POINT + 2, j] = hits[i, ORIGIN + 2, k] + t * dz
            work[_FACING, j] = nx * scale
            work[_FACING + 1, j] = ny * scale
            work[_FACING + 2, j] = nz * scale
            work[_FOOTPRINT, j] = t * pixel_angle / np.sqrt(max(-along * scale, _f(0.02)))


@njit(cache=True, fastmath=True, error_model="numpy")
def _illuminate(lights: Singles, ambient: Singles, work: Singles) -> None:
    """Sum the light at each point, and encode it as a factor on sRGB values."""
    x, y, z = work[_POINT], work[_POINT + 1], work[_POINT + 2]
    nx, ny, nz = work[_FACING], work[_FACING + 1], work[_FACING + 2]
    share = np.empty(len(x), np.float32)
    for channel in range(3):
        work[_LIGHT + channel] = ambient[channel] * _f(_AMBIENT)
    for light in lights:
        lx, ly, lz, _, _, _, linear, quadratic, reach, ax, ay, az, cone = light
        edge = _f(1) / min(max(_f(1) - cone, _f(1e-6)), _f(1))
        for j in range(len(x)):
            dx, dy, dz = lx - x[j], ly - y[j], lz - z[j]
            distance = np.sqrt(dx * dx + dy * dy + dz * dz + _f(1e-6))
            inside = (-(dx * ax + dy * ay + dz * az) / distance - cone) * edge
            lit = min(max(inside, _f(0)), _f(1)) * max(_f(1) - distance / reach, _f(0))
            facing = max(dx * nx[j] + dy * ny[j] + dz * nz[j], _f(0))
            fading = _f(_CONSTANT_FADING) + distance * abs(linear + distance * quadratic)
            share[j] = lit * facing / (distance * fading)
        for channel in range(3):
            total, level = work[_LIGHT + channel], light[3 + channel]
            for j in range(len(x)):
                total[j] += level * share[j]
    for channel in range(3):
        total = work[_LIGHT + channel]
        for j in range(len(x)):
            total[j] = encode(total[j])


@njit(cache=True, fastmath=True, error_model="numpy")
def _paint(
    hits: Singles,
    pixels: Ints,
    surfaces: Surfaces,
    background: Bytes,
    work: Singles,
    picture: Bytes,
) -> None:
    """Multiply the light by the texture, at the level whose texels match the pixel's size."""
    triangles, colours, pyramids, texels = surfaces
    integers = hits.view(np.int32)
    for i in range(len(hits)):
        for k in range(PACKET):
            pixel, j = np.uint64(pixels[i, k]), i * PACKET + k
            if integers[i, TRIANGLE, k] < 0:
                for channel in range(3):
                    picture[pixel, channel] = background[channel]
                continue
            n, a, b = np.uint64(integers[i, TRIANGLE, k]), hits[i, U, k], hits[i, V, k]
            shape = np.uint64(triangles[n, 7])
            u = triangles[n, 0] + a * triangles[n, 2] + b * triangles[n, 4]
            v = triangles[n, 1] + a * triangles[n, 3] + b * triangles[n, 5]
            exponent = (_f(work[_FOOTPRINT, j] * triangles[n, 6]).view(np.int32) >> 23) - 127
            level = min(max(-1 - int(exponent), 0), pyramids[shape, 1])
            texel = sample(texels, pyramids[shape, 0], level, u, v)
            for channel, shift in enumerate((0, 32, 16)):
                gain = colours[shape, channel] * work[_LIGHT + channel, j]
                glow = colours[shape, 3 + channel]
                if glow > 0:
                    gain = np.sqrt(gain * gain + glow * glow)
                value = _f((texel >> shift) & 255) * gain
                picture[pixel, channel] = np.uint8(min(value, _f(255)))
