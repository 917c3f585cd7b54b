# From the repository's root: docker build --file docker/Dockerfile --tag tanav .
# This image has never been built. It only runs the launcher beside a sourced ROS.
FROM ros:jazzy

RUN apt-get update \
    && apt-get install --yes --no-install-recommends g++ make python3-dev python3-venv \
    && rm -rf /var/lib/apt/lists/*

COPY . /opt/tanav
RUN PIP_NO_CACHE_DIR=1 /ros_entrypoint.sh /opt/tanav/tanav exec true

WORKDIR /data
ENTRYPOINT ["/ros_entrypoint.sh", "/opt/tanav/tanav"]
CMD ["demo"]
