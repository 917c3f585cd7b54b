"""Candidate paths as a `visualization_msgs/MarkerArray`."""

from __future__ import annotations

import cv2
import numpy as np
from geometry_msgs.msg import Point
from std_msgs.msg import ColorRGBA
from visualization_msgs.msg import Marker, MarkerArray

from tanav_core import messages
from tanav_core.messages import ODOM, Message
from tanav_core.planning.paths import Candidates
from tanav_core.scoring.scorer import Scores
from tanav_nodes.convert.goals import write_duration

_WIDTH = 0.015
_LIFETIME = 2.0
_HEIGHTS = 0.01, 0.03
"""Metres above the floor of the worst path and of the best, which so lies on top."""


def draw_candidates(candidates: Candidates, scores: Scores) -> Message:
    """A line for each path, from purple for this decision's worst to yellow for its best."""
    values = scores.achievability[:, scores.telling_horizon]
    shades = (values - values.min()) / max(float(np.ptp(values)), 1e-9)
    colours = cv2.applyColorMap((shades[None] * 255).astype(np.uint8), cv2.COLORMAP_VIRIDIS)[0]
    markers = []
    for path, (blue, green, red) in enumerate((colours / 255).tolist()):
        marker = Marker(ns="candidates", id=path, type=Marker.LINE_STRIP)
        marker.scale.x, marker.lifetime = _WIDTH, write_duration(_LIFETIME)
        marker.color = ColorRGBA(r=red, g=green, b=blue, a=1.0)
        z = float(np.interp(shades[path], (0, 1), _HEIGHTS))
        points = candidates.points[path, : max(candidates.counts[path], 2)].tolist()
        marker.points = [Point(x=x, y=y, z=z) for x, y in points]
        markers.append(messages.fill_header(marker, candidates.stamp, ODOM))
    return MarkerArray(markers=markers)
