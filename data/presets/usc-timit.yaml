# The EMA part of USC-TIMIT: MVIEW files with .trans labels. Untried on real files: the names and axes follow public
# programs that read the corpus, and which side z grows towards is a guess.
speakers:
  sensors: {UL: UL, LL: LL, LI: JAW, TT: TT, TB: TB, TD: TD}
  axes: {x: forward, y: up, z: left}
  lateral: false
  spelling: arpabet
  phones: arpabet
