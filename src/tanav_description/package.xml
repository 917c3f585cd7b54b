<?xml version="1.0"?>
<package format="3">
  <name>tanav_description</name>
  <version>0.1.0</version>
  <description>The robots that tanav knows, each described once.</description>
  <maintainer email="tanav@example.org">tanav developers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>python3-yaml</exec_depend>
  <exec_depend>tanav_core</exec_depend>

  <test_depend>python3-pytest</test_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
