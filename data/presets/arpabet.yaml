# ARPAbet labels, as forced aligners for American English write them: either case, with or without stress.
speakers:
  spelling: arpabet
  phones: arpabet
corpora:
  spelling: arpabet
  feature_table: arpabet
