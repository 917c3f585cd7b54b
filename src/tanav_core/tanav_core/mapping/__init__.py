"""What the robot remembers of the space it has sensed."""
