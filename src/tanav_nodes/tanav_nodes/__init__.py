"""ROS 2 nodes, each a thin wrapper of a `tanav_core` object, and a Python client."""
