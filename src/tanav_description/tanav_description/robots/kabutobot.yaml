# The MissionGPT paper's robot: wheels, a 160x120 camera, a gripper and no laser. The paper gives no
# dimensions, so these are ours. Metres, radians and seconds.
name: kabutobot
mass: 1.5
body: {radius: 0.18, height: 0.17, step: 0.01}
drive:
  kind: differential
  wheels: {radius: 0.04, width: 0.022, separation: 0.18, caster: -0.085}
  max_speed: 0.15
  max_turn_rate: 1.0
  max_acceleration: 0.6
  max_turn_acceleration: 4.0
  command_timeout: 0.5
camera:
  lens: pinhole
  mount: {x: 0.07, z: 0.15, pitch: 0.4}
  width: 160
  height: 120
  fov: 1.4
gripper:
  mount: {x: 0.13, z: 0.025}
  jaw: [0.07, 0.008, 0.03]
  opening: 0.09
  lift: 0.012
  speed: 0.05
colours:
  shell: [0.62, 0.12, 0.1]
  dark: [0.16, 0.15, 0.16]
  rubber: [0.08, 0.08, 0.09]
  brass: [0.85, 0.66, 0.25]
  glass: [0.03, 0.04, 0.07]
  lamp: [1.0, 0.97, 0.85]
parts:
  base_link:
    - {cylinder: [0.076, 0.03], at: {x: -0.035, z: 0.037}, colour: dark}
    - {box: [0.11, 0.152, 0.03], at: {x: 0.02, z: 0.037}, colour: dark}
    - {sphere: 0.011, at: {x: -0.085, z: 0.011}, colour: brass}
    # A beetle's wing cases and head.
    - {cylinder: [0.078, 0.006], at: {x: -0.035, z: 0.055}, colour: brass}
    - {sphere: 0.05, at: {x: -0.055, y: 0.022, z: 0.066}, colour: shell, pair: true}
    - {cylinder: [0.05, 0.07], at: {x: -0.02, y: 0.022, z: 0.066, pitch: 1.5708}, colour: shell, pair: true}
    - {sphere: 0.05, at: {x: 0.015, y: 0.022, z: 0.066}, colour: shell, pair: true}
    - {sphere: 0.04, at: {x: 0.05, z: 0.062}, colour: dark}
    - {sphere: 0.009, at: {x: 0.077, y: 0.022, z: 0.074}, colour: lamp, pair: true}
    # Its horn holds the camera.
    - {cylinder: [0.008, 0.06], at: {x: 0.05, z: 0.122, pitch: 0.1}, colour: dark}
    - {box: [0.022, 0.036, 0.022], at: {x: 0.056, z: 0.155, pitch: 0.4}, colour: dark}
    - {cylinder: [0.009, 0.004], at: {x: 0.067, z: 0.1505, pitch: 1.9708}, colour: brass}
    - {cylinder: [0.006, 0.004], at: {x: 0.068, z: 0.15, pitch: 1.9708}, colour: glass}
    # The rail on which the jaws slide.
    - {box: [0.02, 0.12, 0.022], at: {x: 0.085, z: 0.027}, colour: dark}
  wheel:
    - {cylinder: [0.04, 0.022], at: {roll: 1.5708}, colour: rubber}
    - {cylinder: [0.028, 0.024], at: {roll: 1.5708}, colour: brass}
    - {box: [0.05, 0.025, 0.006], colour: dark}
    - {box: [0.006, 0.025, 0.05], colour: dark}
  jaw:
    - {box: [0.07, 0.006, 0.03], at: {y: 0.001}, colour: brass}
    - {box: [0.05, 0.002, 0.026], at: {x: 0.008, y: -0.003}, colour: rubber}
