# The cell: every planner and simulator builds its world from this file.
# Metres, radians, seconds and newtons, in the frame of the arm's base (x forward, z up).
format: 1

arm:
  urdf: package://graspnet_ros/urdf/vs060.urdf  # or a path, relative to this file
  flange: J6          # the link that carries the gripper, along its +z
  acceleration: 12.0  # of every joint
  speed: 1.0          # share of full pace: of the URDF's rated speeds, and of the acceleration
  home: [-0.95, 0.88, 1.28, 0.0, 0.9816, 0.0]  # where the arm waits, out of the camera's view
  # mount: {position: [0, 0, 0], rpy: [0, 0, 0]}    # of a gripper that is turned or offset
  # action: arm_controller/follow_joint_trajectory  # of your own driver

gripper:
  opening: 0.068
  finger_depth: 0.032      # fingertip to palm
  finger_thickness: 0.006  # along the closing direction
  finger_width: 0.015
  palm: [0.086, 0.026, 0.065]  # the body: along the closing direction, across it, and its height
  length: 0.13             # flange to fingertip
  speed: 0.15              # of each finger
  force: 30.0
  # action: gripper_controller/gripper_cmd               # of your own driver
  # joint: {name: knuckle_joint, closed: 0.79, open: 0}  # if that is not finger_left_joint

table:
  height: 0.0
  x: [-0.2, 0.8]
  y: [-0.65, 0.55]

work_area:
  x: [0.20, 0.50]
  y: [-0.20, 0.20]
  tallest: 0.09  # assumed of every object whose height is not known

camera:  # `graspnet calibrate` measures these, and adds distortion, background and calibration
  size: [640, 480]
  focal: [1200.0, 1200.0]  # pixels
  principal_point: [319.5, 239.5]
  position: [0.35, 0.0, 0.9]
  rpy: [3.14159265, 0.0, -1.57079633]  # of the optical frame: z looks, x is right, y is down

places:  # the first is the default
  bin:
    center: [0.27, -0.38]
    size: [0.26, 0.22]  # inside, along x and y
    rim: 0.06
  # tray:  # with no rim it is a spot in the work area, where objects are set down
  #   center: [0.42, 0.12]
  #   size: [0.14, 0.14]
  #   rim: 0
