# Neither pipeline times its path: both planners share one timing and one check.
planning_pipelines:
  pipeline_names: [ompl, pilz]

ompl:
  planning_plugins: [ompl_interface/OMPLPlanner]
  request_adapters:
    - default_planning_request_adapters/ValidateWorkspaceBounds
    - default_planning_request_adapters/CheckStartStateBounds
  planner_configs:
    RRTConnect: {type: "geometric::RRTConnect"}
  arm:
    planner_configs: [RRTConnect]
    longest_valid_segment_fraction: 0.001  # at the default, paths cut through thin obstacles

pilz:
  planning_plugins: [pilz_industrial_motion_planner/CommandPlanner]
  request_adapters:
    - default_planning_request_adapters/CheckStartStateBounds
  response_adapters:
    - default_planning_response_adapters/ValidateSolution

free:
  plan_request_params:
    planning_pipeline: ompl
    planner_id: RRTConnect
    planning_time: 1.0
    planning_attempts: 1
    max_velocity_scaling_factor: 1.0
    max_acceleration_scaling_factor: 1.0

straight:  # the planner adds scaling factors that suit the arm
  plan_request_params:
    planning_pipeline: pilz
    planner_id: LIN
    planning_time: 1.0
    planning_attempts: 1
