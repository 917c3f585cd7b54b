# Toyota's Human Support Robot, with the task achievability paper's 360-degree camera on its head
# and that paper's speed limits. Metres, radians and seconds.
name: hsr
mass: 37.0
body: {radius: 0.228, height: 1.1, step: 0.03}
drive:
  kind: holonomic
  wheels: {radius: 0.04, width: 0.03, separation: 0.266}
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
colours:
  white: [0.93, 0.93, 0.92]
  grey: [0.55, 0.57, 0.6]
  dark: [0.13, 0.14, 0.16]
  glass: [0.03, 0.04, 0.07]
  light: [0.15, 0.7, 0.95]
parts:
  base_link:
    - {cylinder: [0.222, 0.04], at: {z: 0.035}, colour: dark}
    - {cylinder: [0.215, 0.085], at: {z: 0.0975}, colour: white}
    - {cylinder: [0.208, 0.008], at: {z: 0.144}, colour: light}
    - {cylinder: [0.2, 0.014], at: {z: 0.155}, colour: white}
    - {cylinder: [0.028, 0.044], at: {x: 0.1675, z: 0.184}, colour: glass}
    # The trunk, and the column that lifts the head.
    - {cylinder: [0.125, 0.2], at: {x: -0.06, z: 0.262}, colour: white}
    - {sphere: 0.125, at: {x: -0.06, z: 0.362}, colour: white}
    - {cylinder: [0.098, 0.4], at: {x: -0.07, z: 0.58}, colour: white}
    - {sphere: 0.098, at: {x: -0.07, z: 0.78}, colour: white}
    - {cylinder: [0.1, 0.012], at: {x: -0.07, z: 0.76}, colour: light}
    - {box: [0.03, 0.07, 0.3], at: {x: 0.02, z: 0.59}, colour: dark}
    - {cylinder: [0.036, 0.14], at: {x: -0.04, z: 0.9, pitch: 0.3}, colour: dark}
    # The arm, folded for driving.
    - {cylinder: [0.05, 0.15], at: {x: 0.075, y: 0.06, z: 0.4, roll: 1.5708}, colour: white}
    - {cylinder: [0.034, 0.156], at: {x: 0.075, y: 0.06, z: 0.4, roll: 1.5708}, colour: grey}
    - {cylinder: [0.036, 0.29], at: {x: 0.085, y: 0.085, z: 0.545, pitch: 0.07}, colour: white}
    - {sphere: 0.043, at: {x: 0.095, y: 0.085, z: 0.7}, colour: grey}
    - {cylinder: [0.03, 0.09], at: {x: 0.11, y: 0.035, z: 0.7, roll: 1.5708, yaw: 0.3}, colour: dark}
    - {box: [0.02, 0.075, 0.012], at: {x: 0.135, y: -0.04, z: 0.722, yaw: 0.3}, colour: grey}
    - {box: [0.02, 0.075, 0.012], at: {x: 0.135, y: -0.04, z: 0.678, yaw: 0.3}, colour: grey}
    # The 360-degree camera, on a stalk that does not turn with the head.
    - {cylinder: [0.006, 0.21], at: {x: -0.14, z: 0.955}, colour: grey}
    - {box: [0.146, 0.012, 0.006], at: {x: -0.073, z: 1.06}, colour: grey}
    - {sphere: 0.019, at: {z: 1.08}, colour: glass}
  head_pan_link:
    - {cylinder: [0.055, 0.02], at: {x: -0.01, z: -0.055}, colour: grey}
  head_tilt_link:
    - {cylinder: [0.052, 0.16], at: {x: -0.04, roll: 1.5708}, colour: white}
    - {sphere: 0.052, at: {x: -0.04, y: 0.08}, colour: white, pair: true}
    - {box: [0.06, 0.17, 0.094], at: {x: -0.015}, colour: white}
    - {box: [0.008, 0.156, 0.078], at: {x: 0.016}, colour: glass}
    - {cylinder: [0.019, 0.004], at: {x: 0.021, y: 0.042, pitch: 1.5708}, colour: light, pair: true}
    - {cylinder: [0.012, 0.006], at: {x: 0.022, y: 0.042, pitch: 1.5708}, colour: glass, pair: true}
