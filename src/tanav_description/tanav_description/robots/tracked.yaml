# The room recognition paper's robot: two tracks, a lidar and a forward camera. The paper gives no
# dimensions, so these are ours. Metres, radians and seconds.
name: tracked
mass: 5.0
body: {radius: 0.2, height: 0.21, step: 0.03}
drive:
  kind: tracks
  wheels: {radius: 0.045, width: 0.05, separation: 0.21, length: 0.2}
  max_speed: 0.3
  max_turn_rate: 1.0
  max_acceleration: 0.6
  max_turn_acceleration: 2.5
  command_timeout: 0.5
laser:
  mount: {z: 0.19}
  angle_min: -3.13723
  angle_max: 3.13723
  beams: 720
  range_min: 0.1
  range_max: 12.0
camera:
  lens: pinhole
  mount: {x: 0.12, z: 0.15, pitch: -0.2}
  width: 160
  height: 120
  fov: 1.4
colours:
  yellow: [0.96, 0.68, 0.1]
  rubber: [0.1, 0.1, 0.11]
  dark: [0.2, 0.21, 0.24]
  steel: [0.66, 0.68, 0.71]
  glass: [0.03, 0.04, 0.07]
  lamp: [1.0, 0.97, 0.85]
  red: [0.85, 0.12, 0.1]
parts:
  base_link:
    - {box: [0.24, 0.156, 0.06], at: {z: 0.062}, colour: dark}
    - {box: [0.2, 0.16, 0.04], at: {x: -0.02, z: 0.112}, colour: yellow}
    - {box: [0.066, 0.16, 0.03], at: {x: 0.097, z: 0.1, pitch: 0.58}, colour: yellow}
    - {box: [0.22, 0.056, 0.005], at: {y: 0.105, z: 0.1}, colour: yellow, pair: true}
    - {box: [0.036, 0.056, 0.005], at: {x: 0.125, y: 0.105, z: 0.091, pitch: 0.55}, colour: yellow, pair: true}
    - {cylinder: [0.011, 0.012], at: {x: 0.122, y: 0.052, z: 0.068, pitch: 1.5708}, colour: lamp, pair: true}
    - {box: [0.004, 0.03, 0.012], at: {x: -0.121, y: 0.055, z: 0.115}, colour: red, pair: true}
    - {box: [0.05, 0.11, 0.004], at: {x: -0.085, z: 0.133}, colour: dark}
    # The lidar and the camera.
    - {cylinder: [0.046, 0.036], at: {z: 0.15}, colour: dark}
    - {cylinder: [0.039, 0.006], at: {z: 0.171}, colour: red}
    - {cylinder: [0.036, 0.032], at: {z: 0.19}, colour: glass}
    - {box: [0.016, 0.024, 0.03], at: {x: 0.095, z: 0.128}, colour: steel}
    - {box: [0.03, 0.06, 0.028], at: {x: 0.1, z: 0.146, pitch: -0.2}, colour: dark}
    - {cylinder: [0.011, 0.006], at: {x: 0.116, z: 0.149, pitch: 1.3708}, colour: steel}
    - {cylinder: [0.008, 0.006], at: {x: 0.117, z: 0.1493, pitch: 1.3708}, colour: glass}
  track:
    - {box: [0.2, 0.05, 0.008], at: {z: 0.041}, colour: rubber}
    - {box: [0.2, 0.05, 0.008], at: {z: -0.041}, colour: rubber}
    - {box: [0.2, 0.03, 0.074], colour: dark}
    - {cylinder: [0.045, 0.05], at: {x: 0.1, roll: 1.5708}, colour: rubber}
    - {cylinder: [0.045, 0.05], at: {x: -0.1, roll: 1.5708}, colour: rubber}
    - {cylinder: [0.035, 0.052], at: {x: 0.1, roll: 1.5708}, colour: steel}
    - {cylinder: [0.035, 0.052], at: {x: -0.1, roll: 1.5708}, colour: steel}
    - {cylinder: [0.012, 0.056], at: {x: 0.1, roll: 1.5708}, colour: yellow}
    - {cylinder: [0.012, 0.056], at: {x: -0.1, roll: 1.5708}, colour: yellow}
    - {cylinder: [0.022, 0.048], at: {x: 0.026, z: -0.015, roll: 1.5708}, colour: steel}
    - {cylinder: [0.022, 0.048], at: {x: -0.026, z: -0.015, roll: 1.5708}, colour: steel}
