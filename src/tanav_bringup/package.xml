<?xml version="1.0"?>
<package format="3">
  <name>tanav_bringup</name>
  <version>0.1.0</version>
  <description>The command line, launch files and configuration of tanav.</description>
  <maintainer email="tanav@example.org">tanav developers</maintainer>
  <license>Apache-2.0</license>

  <!-- What apt lacks, or has too old, comes from pip: see pyproject.toml. -->
  <exec_depend>geometry_msgs</exec_depend>
  <exec_depend>launch</exec_depend>
  <exec_depend>launch_ros</exec_depend>
  <exec_depend>nav_msgs</exec_depend>
  <exec_depend>python3-rich</exec_depend>
  <exec_depend>python3-yaml</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>ros2launch</exec_depend>
  <exec_depend>rviz2</exec_depend>
  <exec_depend>sensor_msgs</exec_depend>
  <exec_depend>tanav_core</exec_depend>
  <exec_depend>tanav_description</exec_depend>
  <exec_depend>tanav_gazebo</exec_depend>
  <exec_depend>tanav_msgs</exec_depend>
  <exec_depend>tanav_nodes</exec_depend>
  <exec_depend>tanav_sim</exec_depend>

  <test_depend>python3-pytest</test_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
