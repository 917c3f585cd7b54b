"""People who walk about a world and cross the robot's way."""
