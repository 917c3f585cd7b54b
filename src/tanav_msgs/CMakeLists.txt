cmake_minimum_required(VERSION 3.20)
project(tanav_msgs)

set(dependencies builtin_interfaces geometry_msgs nav_msgs sensor_msgs std_msgs)
foreach(package IN ITEMS ament_cmake rosidl_default_generators ${dependencies})
  find_package(${package} REQUIRED)
endforeach()

file(GLOB interfaces RELATIVE "${PROJECT_SOURCE_DIR}" CONFIGURE_DEPENDS
  action/*.action msg/*.msg srv/*.srv)
rosidl_generate_interfaces(${PROJECT_NAME} ${interfaces} DEPENDENCIES ${dependencies})

ament_export_dependencies(rosidl_default_runtime)
ament_package()
