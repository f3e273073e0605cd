# MOCHA-TIMIT. The reference coils ui and bn are left out: the corpus is already corrected for head movement.
speakers:
  sensors: {UL: ul, LL: ll, LI: li, TT: tt, TB: tb, TD: td, V: v}
  axes: {x: backward, y: up}
  units: 0.01
  phones: mocha
  example_phones: [b, g]
