#!/usr/bin/env bash
# Runs a command with ROS and tanav's colcon build sourced.
set -e
# shellcheck source=/dev/null
source /opt/tanav/install/setup.bash
exec "$@"
