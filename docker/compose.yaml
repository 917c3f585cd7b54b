# Never built or run. The folder ./data beside this file is the containers' /data.
name: tanav

x-common: &common
  volumes: ["./data:/data"]
  init: true
  stop_signal: SIGINT
  stop_grace_period: 20s

services:
  # The simulated robot. ROS and Gazebo stay inside the container.
  sim:
    <<: *common
    build: {context: .., dockerfile: docker/Dockerfile, args: [PIP_EXTRA_INDEX_URL]}
    platform: linux/amd64
    shm_size: 512m
    environment: {ROS_AUTOMATIC_DISCOVERY_RANGE: LOCALHOST}

  # On a robot, whose drivers run on the host.
  pi:
    <<: *common
    profiles: [pi]
    build: {context: .., dockerfile: docker/Dockerfile.pi}
    platform: linux/arm64
    network_mode: host
    ipc: host
    environment: [ROS_DOMAIN_ID]
