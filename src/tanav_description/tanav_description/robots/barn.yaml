# The BARN challenge's robot: 0.42 by 0.33 m, four skidding wheels, held to 0.5 m/s. Its body here
# is the disc round that rectangle. The other figures are ours. Metres, radians and seconds.
name: barn
mass: 17.0
body: {radius: 0.2671, height: 0.3, step: 0.03}
drive:
  kind: tracks
  wheels: {radius: 0.08, width: 0.04, separation: 0.29, length: 0.26}
  max_speed: 0.5
  max_turn_rate: 1.5
  max_acceleration: 1.5
  max_turn_acceleration: 4.0
  command_timeout: 0.5
laser:
  mount: {z: 0.28}
  angle_min: -2.35619
  angle_max: 2.35619
  beams: 720
  range_min: 0.1
  range_max: 10.0
camera:
  lens: pinhole
  mount: {x: 0.21, z: 0.2}
  width: 160
  height: 120
  fov: 1.4
colours:
  yellow: [0.96, 0.75, 0.1]
  rubber: [0.1, 0.1, 0.11]
  glass: [0.03, 0.04, 0.07]
parts:
  base_link:
    - {box: [0.4, 0.24, 0.13], at: {z: 0.115}, colour: rubber}
    - {box: [0.42, 0.33, 0.04], at: {z: 0.2}, colour: yellow}
    - {cylinder: [0.03, 0.08], at: {z: 0.259}, colour: glass}
  track:
    - {cylinder: [0.08, 0.04], at: {x: 0.13, roll: 1.5708}, colour: rubber}
    - {cylinder: [0.08, 0.04], at: {x: -0.13, roll: 1.5708}, colour: rubber}
