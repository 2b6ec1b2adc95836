version: 1
architecture: dbn
network:
  inputs:
  - grey
  - opponent-colour
  - edges
  - palette
pretraining:
  epochs:
  - 3
  - 2
  - 2
  rates:
  - 0.04474
  - 0.44727
  - 0.44727
  pictures: 10000
schedule:
  epochs: 4
  rate: 0.003
  batch_size: 96
  weight_decay: 0.05
  patience: null
  optimizer: adamw
  momentum: 0.0
  decay: linear
  least_steps: 1500
  most_steps: null
  smoothing: 0.05
variation:
  turn: 0.2
  shift: 0.06
  stretch: 0.12
  warp: 0.0
  light: 0.15
  mirror: 0.5
  unmoved: 0.0
