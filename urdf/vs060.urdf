<?xml version="1.0"?>
<!-- DENSO VS-060. Joint origins, axes, limits and rated speeds are the figures that DENSO WAVE
     publishes in DENSORobot/denso_robot_ros2. Shapes, masses and torques are estimates. -->
<robot name="vs060">
  <material name="shell"><color rgba="0.93 0.93 0.91 1"/></material>
  <material name="graphite"><color rgba="0.16 0.17 0.19 1"/></material>
  <material name="blue"><color rgba="0.1 0.4 0.75 1"/></material>
  <material name="steel"><color rgba="0.7 0.71 0.74 1"/></material>

  <link name="base_link">
    <inertial><origin xyz="0 0 0.09"/><mass value="9"/><inertia ixx="0.035" iyy="0.035" izz="0.022" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 0.008"/><geometry><box size="0.17 0.17 0.016"/></geometry><material name="graphite"/></visual>
    <visual><origin xyz="0 0 0.094"/><geometry><cylinder radius="0.076" length="0.156"/></geometry><material name="shell"/></visual>
    <visual><origin xyz="0 0 0.17675"/><geometry><cylinder radius="0.072" length="0.0095"/></geometry><material name="graphite"/></visual>
    <visual><origin xyz="-0.075 0 0.075"/><geometry><box size="0.06 0.1 0.11"/></geometry><material name="shell"/></visual>
    <visual><origin xyz="-0.107 0 0.075"/><geometry><box size="0.006 0.07 0.07"/></geometry><material name="graphite"/></visual>
    <collision><origin xyz="-0.012 0 0.0925"/><geometry><box size="0.2 0.17 0.178"/></geometry></collision>
  </link>

  <joint name="joint_1" type="revolute">
    <parent link="base_link"/><child link="J1"/>
    <origin xyz="0 0 0.1815"/><axis xyz="0 0 1"/>
    <limit lower="-2.9670597" upper="2.9670597" velocity="3.7306413" effort="200"/>
  </joint>
  <link name="J1">
    <inertial><origin xyz="0 0 0.09"/><mass value="6"/><inertia ixx="0.02" iyy="0.02" izz="0.013" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 0.025"/><geometry><cylinder radius="0.076" length="0.05"/></geometry><material name="shell"/></visual>
    <visual><origin xyz="0 0 0.015"/><geometry><cylinder radius="0.0765" length="0.006"/></geometry><material name="blue"/></visual>
    <visual><origin xyz="0 0 0.05"/><geometry><sphere radius="0.0755"/></geometry><material name="shell"/></visual>
    <visual><origin xyz="0 0 0.10675"/><geometry><cylinder radius="0.058" length="0.1135"/></geometry><material name="shell"/></visual>
    <visual><origin xyz="0 0 0.1635" rpy="1.5707963 0 0"/><geometry><cylinder radius="0.06" length="0.116"/></geometry><material name="shell"/></visual>
    <visual><origin xyz="0 0 0.1635" rpy="1.5707963 0 0"/><geometry><cylinder radius="0.054" length="0.128"/></geometry><material name="graphite"/></visual>
    <collision><origin xyz="0 0 0.112"/><geometry><cylinder radius="0.077" length="0.224"/></geometry></collision>
  </link>

  <joint name="joint_2" type="revolute">
    <parent link="J1"/><child link="J2"/>
    <origin xyz="0 0 0.1635"/><axis xyz="0 1 0"/>
    <limit lower="-2.0943951" upper="2.0943951" velocity="2.4870942" effort="200"/>
  </joint>
  <link name="J2">
    <inertial><origin xyz="0 0 0.15"/><mass value="5.5"/><inertia ixx="0.036" iyy="0.036" izz="0.022" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 -0.079 0" rpy="1.5707963 0 0"/><geometry><cylinder radius="0.056" length="0.03"/></geometry><material name="shell"/></visual>
    <visual><origin xyz="0 -0.079 0.305" rpy="1.5707963 0 0"/><geometry><cylinder radius="0.056" length="0.03"/></geometry><material name="shell"/></visual>
    <visual><origin xyz="0 -0.079 0.1525"/><geometry><box size="0.104 0.028 0.305"/></geometry><material name="shell"/></visual>
    <visual><origin xyz="0 -0.095 0" rpy="1.5707963 0 0"/><geometry><cylinder radius="0.036" length="0.004"/></geometry><material name="blue"/></visual>
    <visual><origin xyz="0 -0.095 0.305" rpy="1.5707963 0 0"/><geometry><cylinder radius="0.036" length="0.004"/></geometry><material name="blue"/></visual>
    <visual><origin xyz="0 0.079 0" rpy="1.5707963 0 0"/><geometry><cylinder radius="0.056" length="0.03"/></geometry><material name="shell"/></visual>
    <visual><origin xyz="0 0.079 0.305" rpy="1.5707963 0 0"/><geometry><cylinder radius="0.056" length="0.03"/></geometry><material name="shell"/></visual>
    <visual><origin xyz="0 0.079 0.1525"/><geometry><box size="0.104 0.028 0.305"/></geometry><material name="shell"/></visual>
    <visual><origin xyz="0 0.095 0" rpy="1.5707963 0 0"/><geometry><cylinder radius="0.036" length="0.004"/></geometry><material name="blue"/></visual>
    <visual><origin xyz="0 0.095 0.305" rpy="1.5707963 0 0"/><geometry><cylinder radius="0.036" length="0.004"/></geometry><material name="blue"/></visual>
    <visual><origin xyz="0 0 0.145"/><geometry><box size="0.08 0.14 0.12"/></geometry><material name="shell"/></visual>
    <collision><origin xyz="0 0 0.1525"/><geometry><box size="0.112 0.194 0.417"/></geometry></collision>
  </link>

  <joint name="joint_3" type="revolute">
    <parent link="J2"/><child link="J3"/>
    <origin xyz="0 0 0.305"/><axis xyz="0 1 0"/>
    <limit lower="-2.1816616" upper="2.7052603" velocity="2.7154094" effort="120"/>
  </joint>
  <link name="J3">
    <inertial><origin xyz="0 0 0.06"/><mass value="3.5"/><inertia ixx="0.0085" iyy="0.0085" izz="0.0053" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 0" rpy="1.5707963 0 0"/><geometry><cylinder radius="0.054" length="0.116"/></geometry><material name="shell"/></visual>
    <visual><origin xyz="0 0 0" rpy="1.5707963 0 0"/><geometry><cylinder radius="0.049" length="0.128"/></geometry><material name="graphite"/></visual>
    <visual><origin xyz="-0.01 0 0.078"/><geometry><cylinder radius="0.047" length="0.156"/></geometry><material name="shell"/></visual>
    <visual><origin xyz="-0.01 0 0.141"/><geometry><cylinder radius="0.0475" length="0.006"/></geometry><material name="blue"/></visual>
    <visual><origin xyz="-0.01 0 0.16025"/><geometry><cylinder radius="0.043" length="0.0085"/></geometry><material name="graphite"/></visual>
    <collision><origin xyz="-0.002 0 0.055"/><geometry><box size="0.112 0.12 0.218"/></geometry></collision>
  </link>

  <joint name="joint_4" type="revolute">
    <parent link="J3"/><child link="J4"/>
    <origin xyz="-0.01 0 0.1645"/><axis xyz="0 0 1"/>
    <limit lower="-4.7123890" upper="4.7123890" velocity="3.7306413" effort="40"/>
  </joint>
  <link name="J4">
    <inertial><origin xyz="0 0 0.06"/><mass value="2"/><inertia ixx="0.0026" iyy="0.0026" izz="0.0016" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 0.03"/><geometry><cylinder radius="0.046" length="0.06"/></geometry><material name="shell"/></visual>
    <visual><origin xyz="0 0 0.055"/><geometry><sphere radius="0.0455"/></geometry><material name="shell"/></visual>
    <visual><origin xyz="0 -0.036 0.0905"/><geometry><box size="0.06 0.016 0.09"/></geometry><material name="shell"/></visual>
    <visual><origin xyz="0 -0.036 0.1355" rpy="1.5707963 0 0"/><geometry><cylinder radius="0.034" length="0.018"/></geometry><material name="shell"/></visual>
    <visual><origin xyz="0 -0.046 0.1355" rpy="1.5707963 0 0"/><geometry><cylinder radius="0.021" length="0.003"/></geometry><material name="blue"/></visual>
    <visual><origin xyz="0 0.036 0.0905"/><geometry><box size="0.06 0.016 0.09"/></geometry><material name="shell"/></visual>
    <visual><origin xyz="0 0.036 0.1355" rpy="1.5707963 0 0"/><geometry><cylinder radius="0.034" length="0.018"/></geometry><material name="shell"/></visual>
    <visual><origin xyz="0 0.046 0.1355" rpy="1.5707963 0 0"/><geometry><cylinder radius="0.021" length="0.003"/></geometry><material name="blue"/></visual>
    <collision><origin xyz="0 0 0.036"/><geometry><cylinder radius="0.047" length="0.068"/></geometry></collision>
    <collision><origin xyz="0 0 0.12"/><geometry><box size="0.07 0.096 0.1"/></geometry></collision>
  </link>

  <joint name="joint_5" type="revolute">
    <parent link="J4"/><child link="J5"/>
    <origin xyz="0 0 0.1355"/><axis xyz="0 1 0"/>
    <limit lower="-2.0943951" upper="2.0943951" velocity="2.8706041" effort="40"/>
  </joint>
  <link name="J5">
    <inertial><origin xyz="0 0 0.02"/><mass value="0.8"/><inertia ixx="0.0005" iyy="0.0005" izz="0.00031" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 0" rpy="1.5707963 0 0"/><geometry><cylinder radius="0.031" length="0.054"/></geometry><material name="graphite"/></visual>
    <visual><origin xyz="0 0 0.03"/><geometry><cylinder radius="0.026" length="0.06"/></geometry><material name="shell"/></visual>
    <collision><origin xyz="0 0 0.03"/><geometry><cylinder radius="0.027" length="0.06"/></geometry></collision>
  </link>

  <joint name="joint_6" type="revolute">
    <parent link="J5"/><child link="J6"/>
    <origin xyz="0 0 0.07"/><axis xyz="0 0 1"/>
    <limit lower="-6.2831853" upper="6.2831853" velocity="5.9690260" effort="20"/>
  </joint>
  <link name="J6">
    <inertial><origin xyz="0 0 -0.005"/><mass value="0.2"/><inertia ixx="6.4e-05" iyy="6.4e-05" izz="4e-05" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 -0.005"/><geometry><cylinder radius="0.022" length="0.01"/></geometry><material name="steel"/></visual>
    <collision><origin xyz="0 0 -0.005"/><geometry><cylinder radius="0.022" length="0.01"/></geometry></collision>
  </link>
</robot>
