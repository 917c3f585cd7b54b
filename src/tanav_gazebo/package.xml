<?xml version="1.0"?>
<package format="3">
  <name>tanav_gazebo</name>
  <version>0.1.0</version>
  <description>Worlds and robots made ready for Gazebo, and the bridge to it.</description>
  <maintainer email="tanav@example.org">tanav developers</maintainer>
  <license>Apache-2.0</license>

  <!-- What apt lacks, or has too old, comes from pip: see pyproject.toml. -->
  <exec_depend>gz_msgs_vendor</exec_depend>
  <exec_depend>gz_sim_vendor</exec_depend>
  <exec_depend>gz_tools_vendor</exec_depend>
  <exec_depend version_gte="0.0.9">gz_transport_vendor</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>sensor_msgs</exec_depend>
  <exec_depend>std_msgs</exec_depend>
  <exec_depend>tanav_core</exec_depend>
  <exec_depend>tanav_description</exec_depend>
  <exec_depend>tanav_nodes</exec_depend>
  <exec_depend>tanav_sim</exec_depend>

  <test_depend>python3-pytest</test_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
