<?xml version="1.0"?>
<package format="3">
  <name>tanav_core</name>
  <version>0.1.0</version>
  <description>Algorithms, models, training and file formats of tanav, free of ROS.</description>
  <maintainer email="tanav@example.org">tanav developers</maintainer>
  <license>Apache-2.0</license>

  <!-- What apt lacks, or has too old, comes from pip: see pyproject.toml. -->
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-opencv</exec_depend>
  <exec_depend>python3-pil</exec_depend>
  <exec_depend>python3-scipy</exec_depend>
  <exec_depend>python3-yaml</exec_depend>

  <test_depend>python3-pytest</test_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
