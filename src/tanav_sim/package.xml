<?xml version="1.0"?>
<package format="3">
  <name>tanav_sim</name>
  <version>0.1.0</version>
  <description>Worlds, the fast simulator and evaluation for tanav, free of ROS.</description>
  <maintainer email="tanav@example.org">tanav developers</maintainer>
  <license>Apache-2.0</license>

  <!-- What apt lacks, or has too old, comes from pip: see pyproject.toml. -->
  <exec_depend>python3-matplotlib</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-pil</exec_depend>
  <exec_depend>python3-scipy</exec_depend>
  <exec_depend>tanav_core</exec_depend>
  <exec_depend>tanav_description</exec_depend>

  <test_depend>python3-pytest</test_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
