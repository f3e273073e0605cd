# Both papers on their own corpora, which the first run downloads (about 330 MB).
# MOCHA-TIMIT is for research and education only; the TIMIT sample is CC BY-NC-SA.
results_dir: results/papers

speakers:
  - name: msak0
    source: https://data.cstr.ed.ac.uk/mocha/msak0_v1.1.tar.gz
    preset: mocha
    corrections: data/corrections/msak0.tsv
    drift_correction: false # as in the paper
  - name: fsew0
    source: https://data.cstr.ed.ac.uk/mocha/fsew0_v1.1.tar.gz
    preset: mocha
    drift_correction: false

roles:
  dimensions: [1, 2]
  # The paper's: 1.7 in 1D; 2.3 (msak0) and 2.0 (fsew0) in 2D; 0.6 for more detail.
  thresholds: [0.6, 1.7, 2.0, 2.3]

comparisons:
  # The paper's TTy for [t] and [d] appears before a vowel, where they are not elided.
  - name: onset
    by: next_class
    levels:
      vowel: [vowel, diphthong]
      other: [plosive, fricative, affricate, nasal, approximant, pause]

corpora:
  - name: timit-sample
    source: https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora/timit.zip
    preset: timit
  # With a licence for the full corpus (LDC93S1), name the folder that holds TRAIN and TEST:
  # - name: timit
  #   source: /path/to/TIMIT
  #   preset: timit
