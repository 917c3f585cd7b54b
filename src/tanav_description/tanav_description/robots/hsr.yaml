# Toyota's Human Support Robot, with the task achievability paper's 360-degree camera on its head
# and that paper's speed limits. Metres, radians and seconds.
name: hsr
body: {radius: 0.228, height: 1.1, step: 0.03}
drive:
  holonomic: true
  max_speed: 0.2
  max_turn_rate: 0.5
  max_acceleration: 0.5
  max_turn_acceleration: 1.5
  command_timeout: 0.5
laser:
  mount: {x: 0.1675, z: 0.184}
  angle_min: -2.1
  angle_max: 2.1
  beams: 721
  range_min: 0.05
  range_max: 20.0
camera:
  lens: panorama
  mount: {z: 1.08}
  width: 120
  height: 120
  fov: 1.5708
depth:
  mount: {z: 1.0}
  width: 80  # the head camera's 640x480, binned by eight
  height: 60
  fov: 1.047
  range_min: 0.3
  range_max: 4.0
  head: {pan: [-1.75, 1.75], tilt: [-1.57, 0.52], speed: 1.0}
