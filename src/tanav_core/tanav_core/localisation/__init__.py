"""Where the robot is in a home that has been mapped."""
