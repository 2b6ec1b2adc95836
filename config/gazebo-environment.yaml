# Gazebo Jetty and its Python bindings, for `--sim gazebo`. `make gazebo` installs them.
channels:
  - conda-forge
dependencies:
  - gz-sim=10.1
  - gz-sim-python
  - gz-math-python
  - gz-msgs-python
  - gz-transport-python
