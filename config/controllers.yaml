# ros2_control's stock controllers, for `hardware:=mock` and for Gazebo.
/**/controller_manager:
  ros__parameters:
    update_rate: 250
    # The launch starts the gripper once the arm's controller runs: gz_ros2_control 1.2.7 crashes
    # if it drives a mimic joint before the first step of physics.
    hardware_components_initial_state:
      unconfigured: [gripper]
    joint_state_broadcaster:
      type: joint_state_broadcaster/JointStateBroadcaster
    arm_controller:
      type: joint_trajectory_controller/JointTrajectoryController
    gripper_controller:
      type: parallel_gripper_action_controller/GripperActionController

/**/joint_state_broadcaster:
  ros__parameters:
    update_rate: 125

/**/arm_controller:
  ros__parameters:
    # The launch adds `joints`, from the arm's URDF.
    command_interfaces: [position]
    state_interfaces: [position, velocity]
    action_monitor_rate: 50.0

/**/gripper_controller:
  ros__parameters:
    joint: finger_left_joint
    action_monitor_rate: 50.0
    goal_tolerance: 0.0003  # the default of 1 cm would take a thin object for none
    allow_stalling: true    # a stall is what a good grasp does
    stall_velocity_threshold: 0.003
    stall_timeout: 0.1
