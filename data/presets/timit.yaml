# TIMIT, whole or the free sample. Every speaker reads the two sa sentences, so they are left out.
corpora:
  spelling: arpabet
  feature_table: arpabet
  speaker_folder: 1
  files: {exclude: [sa1, sa2]}
  published: timit
