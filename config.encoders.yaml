# The three front ends on one split of the free TIMIT sample (CC BY-NC-SA), as in docs/method-continuum.md.
# It needs the encoders extra, and downloads the sample and two models (about 700 MB).
results_dir: results/encoders

corpora:
  - &sample
    name: mfcc
    source: https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora/timit.zip # or a copy on disk
    preset: timit
    test_speakers: [dr1-fvmh0, dr3-madc0, dr5-ftlg0, dr7-madd0]
    calibration_speakers: [dr2-marc0, dr6-fapb0]
  - {<<: *sample, name: whisper-base, front_end: whisper-base}
  - {<<: *sample, name: wav2vec2-base, front_end: wav2vec2-base}
