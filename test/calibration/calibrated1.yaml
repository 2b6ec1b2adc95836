format: 1

arm:
  urdf: package://graspnet_ros/urdf/vs060.urdf
  flange: J6
  acceleration: 12.0
  speed: 1.0
  home: [-0.95, 0.88, 1.28, 0.0, 0.9816, 0.0]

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
  height: -0.0001
  x: [-0.2, 0.8]
  y: [-0.65, 0.55]

work_area:
  x: [0.2, 0.5]
  y: [-0.2, 0.2]
  tallest: 0.09

camera:
  size: [640, 480]
  focal: [908.07, 908.84]
  principal_point: [321.48, 245.31]
  position: [0.57965, 0.11768, 0.73383]
  rpy: [2.833085, -0.159168, -1.591361]

  distortion: [-0.184856, -0.02443, 0.000802, -0.001781, 0.0]
  background: c0-empty-b9af9d6b.png
  calibration:
    error: 0.00052
    date: 2027-01-04
    rehearsal: true
places:
  bin:
    center: [0.27, -0.38]
    size: [0.26, 0.22]
    rim: 0.06
simulation:
  camera:
    size: [640, 480]
    focal: [907.22, 908.33343]
    principal_point: [321.1168, 248.35339]
    distortion: [-0.18683, 0.00041, 0.00143, -0.00187, 0.0]
    position: [0.58042, 0.11646, 0.73405]
    rpy: [2.82876, -0.15747, -1.59195]
