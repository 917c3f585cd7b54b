"""Worlds, the fast simulator and evaluation. Never imports ROS."""
