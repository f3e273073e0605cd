# The Wisconsin X-ray microbeam database. It comes without phone labels, so no phone set is assumed.
speakers:
  sensors: {UL: UL, LL: LL, T1: T1, T2: T2, T3: T3, T4: T4, MNI: MNI, MNM: MNM}
