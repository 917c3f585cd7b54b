"""Algorithms, models, training and file formats. Imports neither ROS nor the simulator."""
