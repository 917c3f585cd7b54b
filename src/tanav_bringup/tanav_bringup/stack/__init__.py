"""The nodes of a robot, and the ways to start them."""
