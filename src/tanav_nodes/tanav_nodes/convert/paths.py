"""`tanav_msgs/Candidates`, `tanav_msgs/Scores`, and the plan as a `nav_msgs/Path`."""

from __future__ import annotations

import math

import numpy as np
from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import Path
from tanav_msgs import msg

from tanav_core import messages
from tanav_core.geometry import Pose
from tanav_core.messages import ODOM, Message, like
from tanav_core.planning.paths import Candidates, Plan
from tanav_core.scoring.scorer import Scores


def write_candidates(candidates: Candidates) -> Message:
    """A `Candidates` message."""
    message = msg.Candidates()
    messages.fill_pose(message.start, candidates.start)
    message.points = like(message.points, candidates.points)
    message.counts = like(message.counts, candidates.counts)
    return messages.fill_header(message, candidates.stamp, ODOM)


def read_candidates(message: Message) -> Candidates:
    """The paths in a `Candidates` message."""
    return Candidates(
        messages.read_stamp(message),
        messages.read_pose(message.start),
        np.asarray(message.points).reshape(len(message.counts), -1, 2),
        np.array(message.counts, np.int64),
    )


def write_scores(goal_id: str, candidates: Candidates, scores: Scores) -> Message:
    """A `Scores` message, which carries the paths that it rates."""
    message = msg.Scores(
        goal_id=goal_id,
        candidates=write_candidates(candidates),
        remaining=float(scores.remaining),
        face=math.nan if scores.face is None else float(scores.face),
        arrived=bool(scores.arrived),
        covered=float(scores.covered),
    )
    message.achievability = like(message.achievability, scores.achievability)
    message.horizons = like(message.horizons, scores.horizons)
    message.ends = like(message.ends, scores.ends)
    return message


def read_scores(message: Message) -> Scores:
    """The ratings in a `Scores` message."""
    return Scores(
        achievability=np.asarray(message.achievability).reshape(-1, len(message.horizons)),
        horizons=np.asarray(message.horizons),
        ends=np.array(message.ends, np.int64),
        remaining=message.remaining,
        face=None if math.isnan(message.face) else message.face,
        arrived=message.arrived,
        covered=message.covered,
    )


def write_plan(plan: Plan, start: Pose | None = None) -> Message:
    """A `Path`: empty to stop, or one pose at `start` to turn to. A lone point is given twice."""
    if plan.yaw is not None:
        poses = [(start or Pose())._replace(yaw=plan.yaw)]
    else:
        points = plan.points.tolist() * (2 if len(plan.points) == 1 else 1)
        steps = np.diff(plan.points, axis=0).tolist() or [[0.0, 0.0]]
        headings = [math.atan2(dy, dx) for dx, dy in [*steps, steps[-1]]]
        poses = [Pose(x, y, yaw) for (x, y), yaw in zip(points, headings, strict=False)]
    path = messages.fill_header(Path(), plan.stamp, ODOM)
    for pose in poses:
        path.poses.append(PoseStamped(header=path.header))
        messages.fill_pose(path.poses[-1].pose, pose)
    return path


def read_plan(message: Message) -> Plan:
    """The plan in a `Path`. One that is not finite means stop."""
    stamp = messages.read_stamp(message)
    poses = np.array([messages.read_pose(stamped.pose) for stamped in message.poses])
    if not (len(poses) and np.isfinite(poses).all()):
        return Plan.stand(stamp)
    if len(poses) == 1:
        return Plan.stand(stamp, float(poses[0, 2]))
    return Plan(stamp, poses[:, :2].copy())
