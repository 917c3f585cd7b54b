"""`tanav demo`: one goal through ROS, and an animation of it."""
