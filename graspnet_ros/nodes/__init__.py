"""Thin rclpy nodes over the core, and message conversion. Importing this needs no ROS."""
