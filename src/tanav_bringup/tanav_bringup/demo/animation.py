"""A GIF of one goal: the pictures, the home, and the paths that the robot chose among."""

from __future__ import annotations

import io
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib import colormaps
from PIL import Image

from tanav_bringup.demo.canvas import FAINT, INK, WHITE, Canvas, Colour
from tanav_bringup.demo.floor_plan import FloorPlan
from tanav_core.geometry import Bytes, Floats, Pose
from tanav_core.scoring.scorer import Scores
from tanav_sim.stage import Stage

WIDTH, HEIGHT = 920, 470
MOST_FRAMES = 70
_MAP_WIDTH = 530
_LEFT, _PANEL = 540, 368
_PANORAMA = _PANEL, 104
_GOAL_TOP, _VIEW_TOP, _LEGEND_TOP = 80, 218, 358
_TRAIL: Colour = (235, 110, 40)
_GOAL: Colour = (214, 40, 57)
_SCALE = colormaps["viridis"](np.linspace(0.03, 0.93, 24), bytes=True)[:, :3]
_FRAME_MS, _LAST_FRAME_MS = 150, 2500


class Moment(NamedTuple):
    """One decision. The true `pose` and the (paths, points, 2) `paths` are in the world frame."""

    stamp: float
    pose: Pose
    view: Bytes
    paths: Floats
    scores: Scores


def animate(stage: Stage, goal: Pose, moments: Sequence[Moment], ending: str) -> bytes:
    """The content of a GIF file, whose last frame says `ending`."""
    plan = FloorPlan(stage.world, _MAP_WIDTH, HEIGHT)
    backdrop = _backdrop(plan, goal, stage.picture(goal))
    frames = []
    for index in np.unique(np.linspace(0, len(moments) - 1, MOST_FRAMES).round().astype(int)):
        canvas, moment, last = Canvas(backdrop), moments[index], index == len(moments) - 1
        canvas.line(plan.pixels([past.pose[:2] for past in moments[: index + 1]]), _TRAIL, 2)
        shades = _label_scale(canvas, moment.scores)
        if not last:
            _draw_paths(canvas, plan, moment, shades)
        _draw_robot(canvas, plan, moment.pose, stage.robot.body.radius)
        canvas.paste(moment.view, _LEFT, _VIEW_TOP, *_PANORAMA)
        status = ending if last else _status(moment, moments[0].stamp)
        canvas.text(_LEFT, HEIGHT - 16, status, 13, bold=True)
        frames.append(canvas.pixels)
    return _gif(frames)


def _backdrop(plan: FloorPlan, goal: Pose, picture: Bytes) -> Bytes:
    canvas = Canvas.blank(WIDTH, HEIGHT)
    canvas.paste(plan.picture, 0, 0, _MAP_WIDTH, HEIGHT)
    _draw_goal(canvas, plan.pixels(goal[:2]))
    canvas.text(_LEFT, 30, "Show it a picture, and it drives there", 17, bold=True)
    canvas.text(_LEFT, 49, "Simulated. The robot never sees this map.", 12, FAINT)
    canvas.text(_LEFT, _GOAL_TOP - 7, "Goal picture (360°)")
    canvas.paste(picture, _LEFT, _GOAL_TOP, *_PANORAMA)
    canvas.text(_LEFT, _VIEW_TOP - 7, "What the robot sees")
    _draw_legend(canvas)
    return canvas.pixels


def _draw_legend(canvas: Canvas) -> None:
    canvas.paste(_SCALE[None], _LEFT, _LEGEND_TOP, _PANEL, 12)
    y = _LEGEND_TOP + 52
    canvas.line([(_LEFT + 3, y), (_LEFT + 27, y)], INK, 5)
    canvas.line([(_LEFT + 3, y), (_LEFT + 27, y)], _colour(1.0), 2)
    canvas.line([(_LEFT + 150, y), (_LEFT + 174, y)], _TRAIL, 2)
    _draw_goal(canvas, np.array([_LEFT + 260, y]))
    for x, words in ((38, "path followed"), (183, "trail"), (276, "goal")):
        canvas.text(_LEFT + x, y, words, 12, anchor="lm")


def _draw_goal(canvas: Canvas, centre: Floats) -> None:
    for radius, colour in ((9, _GOAL), (6, WHITE), (3, _GOAL)):
        canvas.disc(centre, radius, colour)


def _label_scale(canvas: Canvas, scores: Scores) -> Floats:
    """Fit the colour scale to one decision, and return each path's place on it."""
    horizon = scores.telling_horizon
    values, seconds = scores.achievability[:, horizon], scores.horizons[horizon]
    low, high = math.floor(values.min() * 100) / 100, math.floor(values.max() * 100 + 1) / 100
    canvas.text(
        _LEFT, _LEGEND_TOP - 7, f"Each path's TA: the chance of arriving within {seconds:g} s"
    )
    canvas.text(_LEFT, _LEGEND_TOP + 27, f"{low:.0%}", 12, FAINT)
    canvas.text(_LEFT + _PANEL, _LEGEND_TOP + 27, f"{min(high, 1):.0%}", 12, FAINT, "rs")
    return np.asarray((values - low) / (high - low))


def _draw_paths(canvas: Canvas, plan: FloorPlan, moment: Moment, shades: Floats) -> None:
    scores, paths = moment.scores, plan.pixels(moment.paths)
    for path in np.argsort(shades):
        canvas.line(paths[path], _colour(shades[path]), 2)
    if scores.face is None:
        followed = paths[scores.best, : scores.ends[scores.best] + 1]
        canvas.line(followed, INK, 5)
        canvas.line(followed, _colour(shades[scores.best]), 2)


def _draw_robot(canvas: Canvas, plan: FloorPlan, pose: Pose, radius: float) -> None:
    canvas.disc(plan.pixels(pose[:2]), radius * plan.scale + 1, WHITE)
    canvas.disc(plan.pixels(pose[:2]), radius * plan.scale, INK)
    arrow = radius * np.array([(0.7, 0.0), (-0.45, 0.45), (-0.2, 0.0), (-0.45, -0.45)])
    canvas.polygon(plan.pixels(pose.apply(arrow)), WHITE)


def _colour(shade: float) -> Colour:
    return tuple(_SCALE[round(float(shade) * (len(_SCALE) - 1))].tolist())


def _status(moment: Moment, began: float) -> str:
    return f"{moment.stamp - began:.0f} s, about {moment.scores.remaining:.1f} m to go"


def _gif(frames: list[Bytes]) -> bytes:
    """One palette and no dithering, so that only what moves is stored again."""
    samples = Image.fromarray(np.vstack(frames[:: max(len(frames) // 6, 1)]))
    common = samples.quantize(224, Image.Quantize.FASTOCTREE).getpalette() or []
    palette = Image.new("P", (1, 1))
    palette.putpalette([*common[: 3 * 224], *_SCALE.ravel().tolist(), *_TRAIL, *_GOAL, *WHITE])
    first, *rest = (
        Image.fromarray(frame).quantize(palette=palette, dither=Image.Dither.NONE)
        for frame in frames
    )
    durations = [_FRAME_MS] * len(rest) + [_LAST_FRAME_MS]
    file = io.BytesIO()
    first.save(file, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)
    return file.getvalue()
