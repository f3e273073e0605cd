# TIMIT, whole or the free sample. Every speaker reads the two sa sentences, so they are left out.
corpora:
  spelling: arpabet
  feature_table: arpabet
  speaker_folder: 1
  files: {exclude: [sa1, sa2]}
  published: timit
  # The corpus is taken as distributed, as in the tests' reference values. The free sample has damaged
  # files: they are reported here, and config.papers.yaml drops them.
  scrambled_audio: flag
