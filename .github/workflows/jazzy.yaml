name: Jazzy

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  fullros:
    runs-on: ubuntu-24.04
    container: ros:jazzy
    timeout-minutes: 60
    env:
      DEBIAN_FRONTEND: noninteractive
      GZ_IP: 127.0.0.1
      ROS_AUTOMATIC_DISCOVERY_RANGE: LOCALHOST
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - name: Install the dependencies
        run: |
          apt-get update
          apt-get install -y libegl1 libegl-mesa0 libgl1 libgl1-mesa-dri
          rosdep update --rosdistro jazzy
          rosdep install -y --rosdistro jazzy --from-paths .
      - name: Build, and run the tests that need ROS
        run: |
          # shellcheck source=/dev/null
          source /opt/ros/jazzy/setup.bash
          make ros-test
