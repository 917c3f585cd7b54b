# tanav on ROS 2 Jazzy with Gazebo Harmonic, for x86-64. This image has never been built.
# From the repository's root: docker compose --file docker/compose.yaml up
FROM ros:jazzy-ros-base
SHELL ["/bin/bash", "-o", "pipefail", "-c"]

# rosdep brings RViz and Harmonic's vendor packages. Harmonic's Python bindings come with
# gz_transport_vendor 0.0.9 or newer; Gazebo's own apt repository has python3-gz-transport13.
COPY . /opt/tanav
WORKDIR /opt/tanav
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install --yes --no-install-recommends \
        g++ libegl1 libgl1-mesa-dri make python3-dev python3-venv \
    && rosdep update --rosdistro jazzy \
    && rosdep install --from-paths src --ignore-src --default-yes \
    && rm -rf /var/lib/apt/lists/*

# Pass PyTorch's CPU index here to leave out gigabytes of CUDA libraries.
ARG PIP_EXTRA_INDEX_URL
ENV PIP_NO_CACHE_DIR=1
RUN /ros_entrypoint.sh ./tanav exec python -m colcon build --merge-install \
    && docker/entrypoint.sh ./tanav exec python -c \
        "from tanav_gazebo.installation import require_gazebo; require_gazebo()"

WORKDIR /data
ENTRYPOINT ["/opt/tanav/docker/entrypoint.sh"]
CMD ["ros2", "launch", "tanav_bringup", "sim.launch.py"]
