# The simulated robot, for `ros2 launch tanav_bringup sim.launch.py` and for `tanav sim`.

# An argument that is left empty is not passed on, so the node keeps its own default.
arguments:
  world: {default: house, description: "house, house:SEED, an SDF world or a map YAML."}
  robot: {default: hsr, description: "hsr, tracked or kabutobot."}
  sim: {description: "fast or gazebo. The launch file's default is Gazebo where it is installed."}
  headless: {description: "Leave Gazebo's window shut, as is the default."}
  loose: {description: "Models that can be pushed and carried in Gazebo, as NAME,NAME."}
  model: {description: A model's folder. Those for house are shipped.}
  map: {description: "A map YAML or the folder of `tanav map`, to localise in without a model."}
  classifier: {description: "Name rooms with pretrained, or with a folder of `tanav train rooms`."}
  record: {description: The folder of a new bag to record.}
  localise: {description: "Have the simulator publish map to odom, as AMCL would."}
  start: {description: "X,Y,YAW at which the robot starts."}
  people: {description: How many people walk about and cross the robot's way.}
  moved: {description: "The share of the furniture that stands elsewhere, such as 0.2."}
  moved_seed: {description: "Decides which furniture is moved, and where."}
  seed: {description: Seeds the simulator's noise and the path sampler.}
  real_time_factor: {description: Simulated seconds per second; 0 drives as fast as the nodes answer.}
  enable_stamped_cmd_vel: {description: Velocity commands are TwistStamped rather than Twist.}
  namespace: {description: The namespace of every node and topic.}
  use_sim_time: {default: "true", description: Follow the simulator's clock.}
  params_file: {description: "A ROS parameter file, which overrides these arguments."}
  log_level: {default: info, description: "debug, info, warn, error or fatal."}
  use_composition: {default: "false", description: Run all nodes in one process.}
  use_respawn: {default: "false", description: Start a process again when it dies.}
  rviz: {default: "false", description: Open RViz with tanav's layout.}

# Executables of tanav_nodes. `parameters` maps each parameter to the argument that sets it.
# `only_with` names an argument that must be given, `laser`, which the robot must have, or the
# simulator in use. `package` is for an executable from elsewhere.
nodes:
  simulator:
    only_with: fast
    parameters: &simulator
      world: world
      robot: robot
      start: start
      people: people
      moved: moved
      moved_seed: moved_seed
      seed: seed
      localise: localise
      real_time_factor: real_time_factor
      enable_stamped_cmd_vel: enable_stamped_cmd_vel
  bridge:
    package: tanav_gazebo
    only_with: gazebo
    parameters: {<<: *simulator, headless: headless, loose: loose}
  camera:
    parameters: {robot: robot}
  local_mapper:
    only_with: laser
    parameters: {robot: robot}
  path_sampler:
    only_with: laser
    parameters: {robot: robot, seed: seed}
  path_scorer:
    only_with: laser
    parameters: {robot: robot, model: model}
  localizer:
    only_with: laser
    parameters: {robot: robot, model: model, map: map}
  room_classifier:
    parameters: {robot: robot, model: model, user_folder: user_folder, classifier: classifier}
  route_planner:
    only_with: laser
    parameters: {robot: robot, seed: seed}
  explorer:
    only_with: laser
    parameters: {robot: robot, seed: seed}
  navigator:
    parameters: {robot: robot, model: model, user_folder: user_folder}
  path_follower:
    only_with: laser
    parameters: {robot: robot, enable_stamped_cmd_vel: enable_stamped_cmd_vel}
  guard:
    only_with: laser
    parameters: {robot: robot, enable_stamped_cmd_vel: enable_stamped_cmd_vel}
  display:
    parameters: {robot: robot}
  recorder:
    only_with: record
    parameters: {bag: record}

# Each simulator keeps its own time, so in a namespace the clock moves there too.
remappings:
  /clock: clock

environment:
  OMP_NUM_THREADS: "1"
  OPENBLAS_NUM_THREADS: "1"
