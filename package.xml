<?xml version="1.0"?>
<package format="3">
  <name>graspnet_ros</name>
  <version>0.1.0</version>
  <description>Ask for an object under a plain camera, and a 6-axis arm fetches it.</description>
  <maintainer email="maintainers@example.org">graspnet_ros maintainers</maintainer>
  <license>Apache-2.0</license>
  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
