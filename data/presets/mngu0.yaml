# The head-corrected EST tracks of mngu0, with its xlabel files. Untried on real files: the names and axes follow public
# programs that read the corpus. The unit, and which side x grows towards, are assumed. No phone table is shipped.
speakers:
  sensors: {UL: upperlip, LL: lowerlip, LI: jaw, TT: T1, TB: T2, TD: T3}
  axes: {x: left, y: backward, z: up}
  units: cm
  lateral: false
