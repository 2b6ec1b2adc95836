<?xml version="1.0"?>
<!-- Universal Robots UR5e. Joint origins, limits, rated speeds and torques, and masses are the
     maker's nominal figures, with its ROS driver's names and zero positions. Shapes and inertias are
     estimates. For a real arm, use the URDF that holds that arm's own calibration. -->
<robot name="ur5e">
  <material name="aluminium"><color rgba="0.78 0.79 0.81 1"/></material>
  <material name="housing"><color rgba="0.42 0.44 0.46 1"/></material>
  <material name="cap"><color rgba="0.49 0.68 0.82 1"/></material>

  <link name="base_link">
    <inertial><origin xyz="0 0 0.04"/><mass value="4"/><inertia ixx="0.0044" iyy="0.0044" izz="0.0072" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 0.01"/><geometry><cylinder radius="0.076" length="0.02"/></geometry><material name="aluminium"/></visual>
    <visual><origin xyz="0 0 0.0595"/><geometry><cylinder radius="0.06" length="0.079"/></geometry><material name="housing"/></visual>
    <collision><origin xyz="0 0 0.01"/><geometry><cylinder radius="0.076" length="0.02"/></geometry></collision>
    <collision><origin xyz="0 0 0.0595"/><geometry><cylinder radius="0.06" length="0.079"/></geometry></collision>
  </link>

  <joint name="shoulder_pan_joint" type="revolute">
    <parent link="base_link"/><child link="shoulder_link"/>
    <origin xyz="0 0 0.1625" rpy="0 0 3.14159265358979"/><axis xyz="0 0 1"/>
    <limit lower="-6.2831853" upper="6.2831853" velocity="3.1415927" effort="150"/>
  </joint>
  <link name="shoulder_link">
    <inertial><origin xyz="0 0 0"/><mass value="3.7"/><inertia ixx="0.0103" iyy="0.0103" izz="0.0067" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 0.0045"/><geometry><cylinder radius="0.06" length="0.135"/></geometry><material name="housing"/></visual>
    <visual><origin xyz="0 -0.0375 0" rpy="1.5707963 0 0"/><geometry><cylinder radius="0.06" length="0.075"/></geometry><material name="housing"/></visual>
    <visual><origin xyz="0 0 0.071"/><geometry><cylinder radius="0.056" length="0.004"/></geometry><material name="cap"/></visual>
    <collision><origin xyz="0 0 0.0045"/><geometry><cylinder radius="0.06" length="0.135"/></geometry></collision>
    <collision><origin xyz="0 -0.0375 0" rpy="1.5707963 0 0"/><geometry><cylinder radius="0.06" length="0.075"/></geometry></collision>
  </link>

  <joint name="shoulder_lift_joint" type="revolute">
    <parent link="shoulder_link"/><child link="upper_arm_link"/>
    <origin xyz="0 0 0" rpy="1.5707963267949 0 0"/><axis xyz="0 0 1"/>
    <limit lower="-6.2831853" upper="6.2831853" velocity="3.1415927" effort="150"/>
  </joint>
  <link name="upper_arm_link">
    <inertial><origin xyz="-0.2125 0 0.138"/><mass value="8.393"/><inertia ixx="0.0151" iyy="0.1339" izz="0.1339" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 0.1425"/><geometry><cylinder radius="0.061" length="0.135"/></geometry><material name="housing"/></visual>
    <visual><origin xyz="-0.2125 0 0.138" rpy="0 1.5707963 0"/><geometry><cylinder radius="0.055" length="0.425"/></geometry><material name="aluminium"/></visual>
    <visual><origin xyz="-0.425 0 0.135"/><geometry><cylinder radius="0.061" length="0.15"/></geometry><material name="housing"/></visual>
    <visual><origin xyz="0 0 0.209"/><geometry><cylinder radius="0.056" length="0.004"/></geometry><material name="cap"/></visual>
    <visual><origin xyz="-0.425 0 0.209"/><geometry><cylinder radius="0.056" length="0.004"/></geometry><material name="cap"/></visual>
    <collision><origin xyz="0 0 0.1425"/><geometry><cylinder radius="0.061" length="0.135"/></geometry></collision>
    <collision><origin xyz="-0.2125 0 0.138" rpy="0 1.5707963 0"/><geometry><cylinder radius="0.055" length="0.425"/></geometry></collision>
    <collision><origin xyz="-0.425 0 0.135"/><geometry><cylinder radius="0.061" length="0.15"/></geometry></collision>
  </link>

  <joint name="elbow_joint" type="revolute">
    <parent link="upper_arm_link"/><child link="forearm_link"/>
    <origin xyz="-0.425 0 0" rpy="0 0 0"/><axis xyz="0 0 1"/>
    <limit lower="-3.1415927" upper="3.1415927" velocity="3.1415927" effort="150"/>
  </joint>
  <link name="forearm_link">
    <inertial><origin xyz="-0.1961 0 0.007"/><mass value="2.275"/><inertia ixx="0.0041" iyy="0.0312" izz="0.0312" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 0.01"/><geometry><cylinder radius="0.058" length="0.1"/></geometry><material name="housing"/></visual>
    <visual><origin xyz="-0.1961 0 0.007" rpy="0 1.5707963 0"/><geometry><cylinder radius="0.04" length="0.3922"/></geometry><material name="aluminium"/></visual>
    <visual><origin xyz="-0.3922 0 0.009"/><geometry><cylinder radius="0.04" length="0.122"/></geometry><material name="housing"/></visual>
    <visual><origin xyz="-0.3922 0 -0.051"/><geometry><cylinder radius="0.036" length="0.004"/></geometry><material name="cap"/></visual>
    <collision><origin xyz="0 0 0.01"/><geometry><cylinder radius="0.058" length="0.1"/></geometry></collision>
    <collision><origin xyz="-0.1961 0 0.007" rpy="0 1.5707963 0"/><geometry><cylinder radius="0.04" length="0.3922"/></geometry></collision>
    <collision><origin xyz="-0.3922 0 0.009"/><geometry><cylinder radius="0.04" length="0.122"/></geometry></collision>
  </link>

  <joint name="wrist_1_joint" type="revolute">
    <parent link="forearm_link"/><child link="wrist_1_link"/>
    <origin xyz="-0.3922 0 0.1333" rpy="0 0 0"/><axis xyz="0 0 1"/>
    <limit lower="-6.2831853" upper="6.2831853" velocity="3.1415927" effort="28"/>
  </joint>
  <link name="wrist_1_link">
    <inertial><origin xyz="0 0 0"/><mass value="1.219"/><inertia ixx="0.0026" iyy="0.0022" izz="0.0026" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 -0.032"/><geometry><cylinder radius="0.04" length="0.064"/></geometry><material name="housing"/></visual>
    <visual><origin xyz="0 0.002 0" rpy="1.5707963 0 0"/><geometry><cylinder radius="0.04" length="0.112"/></geometry><material name="housing"/></visual>
    <visual><origin xyz="0 0.057 0" rpy="1.5707963 0 0"/><geometry><cylinder radius="0.036" length="0.004"/></geometry><material name="cap"/></visual>
    <collision><origin xyz="0 0 -0.032"/><geometry><cylinder radius="0.04" length="0.064"/></geometry></collision>
    <collision><origin xyz="0 0.002 0" rpy="1.5707963 0 0"/><geometry><cylinder radius="0.04" length="0.112"/></geometry></collision>
  </link>

  <joint name="wrist_2_joint" type="revolute">
    <parent link="wrist_1_link"/><child link="wrist_2_link"/>
    <origin xyz="0 -0.0997 0" rpy="1.5707963267949 0 0"/><axis xyz="0 0 1"/>
    <limit lower="-6.2831853" upper="6.2831853" velocity="3.1415927" effort="28"/>
  </joint>
  <link name="wrist_2_link">
    <inertial><origin xyz="0 0 0"/><mass value="1.219"/><inertia ixx="0.0026" iyy="0.0022" izz="0.0026" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 -0.023"/><geometry><cylinder radius="0.04" length="0.046"/></geometry><material name="housing"/></visual>
    <visual><origin xyz="0 -0.002 0" rpy="1.5707963 0 0"/><geometry><cylinder radius="0.04" length="0.112"/></geometry><material name="housing"/></visual>
    <visual><origin xyz="0 -0.057 0" rpy="1.5707963 0 0"/><geometry><cylinder radius="0.036" length="0.004"/></geometry><material name="cap"/></visual>
    <collision><origin xyz="0 0 -0.023"/><geometry><cylinder radius="0.04" length="0.046"/></geometry></collision>
    <collision><origin xyz="0 -0.002 0" rpy="1.5707963 0 0"/><geometry><cylinder radius="0.04" length="0.112"/></geometry></collision>
  </link>

  <joint name="wrist_3_joint" type="revolute">
    <parent link="wrist_2_link"/><child link="wrist_3_link"/>
    <origin xyz="0 0.0996 0" rpy="-1.5707963267949 0 0"/><axis xyz="0 0 1"/>
    <limit lower="-6.2831853" upper="6.2831853" velocity="3.1415927" effort="28"/>
  </joint>
  <link name="wrist_3_link">
    <inertial><origin xyz="0 0 -0.0229"/><mass value="0.1879"/><inertia ixx="0.0001" iyy="0.0001" izz="0.00013" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 -0.023"/><geometry><cylinder radius="0.038" length="0.046"/></geometry><material name="aluminium"/></visual>
    <collision><origin xyz="0 0 -0.023"/><geometry><cylinder radius="0.038" length="0.046"/></geometry></collision>
  </link>

  <joint name="tool0_joint" type="fixed"><parent link="wrist_3_link"/><child link="tool0"/></joint>
  <link name="tool0"/>
</robot>
