"""Where the depth camera looks: at the first space on the robot's way that it has not seen."""

from __future__ import annotations

import math

from tanav_core.geometry import Floats, Pose
from tanav_core.mapping.local_map import LASER_BIT, LocalMap, levels
from tanav_core.robot import Body, DepthCamera
from tanav_core.sensors import Gaze

CRUISE_TILT = -0.33
"""Shows both the floor and the robot's full height from a little over a metre ahead."""
USABLE_VIEW = 0.7


def aim(camera: DepthCamera, body: Body, local_map: LocalMap, pose: Pose, route: Floats) -> Gaze:
    """Look along (n, 2) `route`, turning the head no more than the first unseen cell needs."""
    eye = pose.compose(Pose(camera.mount.x, camera.mount.y))
    far = eye.between(Pose(*route[-1]))
    pan = math.atan2(far.y, far.x) if math.hypot(far.x, far.y) > body.radius else 0.0
    driven, x, y, bits = local_map.first_unseen(route, body.radius, 0xFF & ~LASER_BIT)
    if driven == math.inf:
        return camera.head.limit(Gaze(pan, CRUISE_TILT))
    cell = eye.between(Pose(x, y))
    lowest = (bits & -bits).bit_length() - 2
    elevation = math.atan2(levels(body)[lowest] - camera.mount.z, math.hypot(cell.x, cell.y))
    half_height = math.atan(camera.height / 2 / camera.intrinsics().fy)
    return camera.head.limit(
        Gaze(
            _within(pan, math.atan2(cell.y, cell.x), USABLE_VIEW * camera.fov / 2),
            _within(CRUISE_TILT, elevation, USABLE_VIEW * half_height),
        )
    )


def _within(value: float, centre: float, reach: float) -> float:
    return min(max(value, centre - reach), centre + reach)
