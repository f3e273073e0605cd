# Haskins MVIEW files. The midsagittal sensors take the names that the IPA table uses. TB is the tongue
# body here, further back than MOCHA's tongue blade.
speakers:
  sensors: {UL: UL, LL: LL, LI: JAW, TT: TT, TB: TB, TD: TR}
  axes: {x: forward, y: left, z: up}
  spelling: arpabet
  phones: arpabet
