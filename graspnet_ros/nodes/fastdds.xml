<?xml version="1.0" encoding="UTF-8"?>
<!-- Fast DDS's shared memory holds 512 kB for each writing process, less than one picture, so a
     reader that is not running at that instant loses the frame. This gives it 16 MB. -->
<profiles xmlns="http://www.eprosima.com">
  <transport_descriptors>
    <transport_descriptor>
      <transport_id>pictures</transport_id>
      <type>SHM</type>
      <segment_size>16777216</segment_size>
    </transport_descriptor>
  </transport_descriptors>
  <participant profile_name="graspnet_ros" is_default_profile="true">
    <rtps>
      <userTransports>
        <transport_id>pictures</transport_id>
      </userTransports>
    </rtps>
  </participant>
</profiles>
