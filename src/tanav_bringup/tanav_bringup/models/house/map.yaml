image: map.pgm
mode: trinary
resolution: 0.05
origin: [-7.45, -5.85, 0.0]
negate: 0
occupied_thresh: 0.65
free_thresh: 0.196
