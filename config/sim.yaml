# The simulated robot, for `ros2 launch tanav_bringup sim.launch.py` and for `tanav sim`.

# An argument that is left empty is not passed on, so the node keeps its own default.
arguments:
  world: {default: house, description: "house, house:SEED, an SDF world or a map YAML."}
  robot: {description: The robot to simulate.}
  model: {description: A model's folder. The world house has one shipped with it.}
  record: {description: The folder of a new bag to record.}
  localise: {description: "Publish map to odom, which training needs. Recording turns it on."}
  start: {description: "X,Y,YAW at which the robot starts."}
  seed: {description: Seeds the simulator's noise and the path sampler.}
  real_time_factor: {description: Simulated seconds per second; 0 drives as fast as the nodes answer.}
  enable_stamped_cmd_vel: {description: Velocity commands are TwistStamped rather than Twist.}
  namespace: {description: The namespace of every node and topic.}
  use_sim_time: {default: "true", description: Follow the simulator's clock.}
  params_file: {description: "A ROS parameter file, which overrides these arguments."}
  log_level: {default: info, description: "debug, info, warn, error or fatal."}

# Executables of tanav_nodes. `parameters` maps each parameter to the argument that sets it.
nodes:
  simulator:
    parameters:
      world: world
      robot: robot
      start: start
      seed: seed
      localise: localise
      real_time_factor: real_time_factor
      enable_stamped_cmd_vel: enable_stamped_cmd_vel
  camera:
    parameters: {robot: robot}
  local_mapper:
    parameters: {robot: robot}
  path_sampler:
    parameters: {robot: robot, seed: seed}
  path_scorer:
    parameters: {robot: robot, model: model}
  navigator:
    parameters: {}
  path_follower:
    parameters: {robot: robot, enable_stamped_cmd_vel: enable_stamped_cmd_vel}
  guard:
    parameters: {robot: robot, enable_stamped_cmd_vel: enable_stamped_cmd_vel}
  recorder:
    only_with: record
    parameters: {bag: record}

# Each fast simulator keeps its own time, so in a namespace the clock moves there too.
remappings:
  /clock: clock

environment:
  OMP_NUM_THREADS: "1"
  OPENBLAS_NUM_THREADS: "1"
