# The joints' limits come from the URDF and the cell file. MoveIt's own timing is not used, so these
# only space the waypoints of a straight move: Pilz gives one every 0.1 s.
robot_description_planning:
  cartesian_limits:
    max_trans_vel: 0.1
    max_trans_acc: 0.5
    max_trans_dec: -0.5
    max_rot_vel: 0.8
