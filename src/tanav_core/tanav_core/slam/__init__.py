"""Offline mapping: bags in, a map and the robot's poses in it out."""

from tanav_core.slam.home import HomeMap
from tanav_core.slam.pipeline import map_home, map_logs

__all__ = ["HomeMap", "map_home", "map_logs"]
