"""Gazebo behind the same interface as the fast simulator. Only `bridge` imports ROS."""
