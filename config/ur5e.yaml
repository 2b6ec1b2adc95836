# The standard cell with a Universal Robots UR5e. cell.yaml explains each key.
# All lies 0.1 m further out, where the larger shoulder hides none of the work area.
format: 1

arm:
  urdf: package://graspnet_ros/urdf/ur5e.urdf
  flange: tool0
  acceleration: 12.0
  speed: 1.0
  home: [-1.1055, -1.3991, 1.9096, -2.0813, -1.5708, -1.8763]
  action: scaled_joint_trajectory_controller/follow_joint_trajectory  # of the maker's ROS driver

gripper:
  opening: 0.068
  finger_depth: 0.032
  finger_thickness: 0.006
  finger_width: 0.015
  palm: [0.086, 0.026, 0.065]
  length: 0.13
  speed: 0.15
  force: 30.0

table:
  height: 0.0
  x: [-0.2, 0.9]
  y: [-0.65, 0.55]

work_area:
  x: [0.30, 0.60]
  y: [-0.20, 0.20]
  tallest: 0.09

camera:
  size: [640, 480]
  focal: [1200.0, 1200.0]
  principal_point: [319.5, 239.5]
  position: [0.45, 0.0, 0.9]
  rpy: [3.14159265, 0.0, -1.57079633]

places:
  bin:
    center: [0.37, -0.38]
    size: [0.26, 0.22]
    rim: 0.06
