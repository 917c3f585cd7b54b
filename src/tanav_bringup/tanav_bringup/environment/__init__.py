"""Sets up what tanav needs to run, once. Uses the standard library alone."""

from tanav_bringup.environment.discovery import isolate
from tanav_bringup.environment.ros import enter_ros, ros_variables

__all__ = ["enter_ros", "isolate", "ros_variables"]
