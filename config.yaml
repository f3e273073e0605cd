# The offline demo: synthetic speakers with planted roles, and synthetic voices. Replace the entries under
# `speakers`, `comparisons` and `corpora` with your own. Values shown are the defaults, except on commented lines, which
# show an example. Paths are relative to the folder you run in.

seed: 0 # drives every random choice
results_dir: results
downloads_dir: data/downloads # archives fetched from a URL are kept here

# What is built for the speakers. Comparisons and corpora are built if they stand below, as is all that they need.
analyses: [roles, gestures, papers, phones, time_course, coarticulation, sensitivity]

# every_speaker: {preset: mocha}       # keys for all speakers; an entry's own keys win

speakers: # articulograph recordings
  - name: synthetic-a
    source: demo:speaker-1 # a folder, an archive or a URL
    preset: mocha # a bundle of the settings below: mocha, haskins, usc-timit, mngu0, xrmb or arpabet
    metadata: demo # your own columns: a table with `utterance`, then any others, such as style.csv
    scored_by: synthetic-voices # check that corpus's continuums, and the formants, against this speaker's tongue
  - name: synthetic-b
    source: demo:speaker-2
    preset: mocha
    metadata: demo
    # attributes: {group: control}       # your own columns, for all of this speaker's tokens
    # derived: {LA: {distance: [UL, LL], replaces: [LLy]}}  # or {CD: {column: constriction}}
    # jaw: {sensor: LI, remove_from: [LL, TT, TB, TD]}      # subtract the jaw's position
    # sha256: <64 hex digits>            # the source's checksum
    # published: msak0                   # compare with this speaker of the paper; default: the name
    # labels: my-labels                  # a folder of label files that replace the source's
    # align: english                     # make labels from transcripts, for the recordings that have none
    # prompt_tiers: [anna]               # the TextGrid tier that holds this speaker's prompts, if there are several
    # pronunciations: extra.dict         # of words that the aligner does not know
    # corrections: corrections.tsv       # drop, keep, relabel, retime or delete
    # files: {include: ["fast_*"], exclude: []}  # recordings to use
    # words: {exclude: [say, again]}     # words to use; also takes include
    # phone_tier: phones                 # TextGrid tiers, if their names leave doubt
    # word_tier: words
    # text_tracks: true                  # look for tracks among the .txt files too
    # label_rate: 1000                   # time units per second in .lab and .phn files
    # label_stretch: 1.25                # multiplies the label times, if their clock differs
    # label_offset: 0.02                 # seconds added to the label times
    # spelling: arpabet                  # ignore letter case and stress digits; default: exact
    # phone_map: {iy: ii}                # rename or merge labels
    # silence: [pause]                   # more labels for pauses, besides sil, sp and the like
    # ignore: [cough]                    # more labels that are neither phone nor silence
    # speech: [ns]                       # labels that are phones, though they look like such marks
    # phones: my-phones.tsv              # IPA symbols, classes and expected articulators; or mocha, arpabet
    # sensors: {TT: 3, UL: 7}            # our name: the file's name. A list picks some sensors
    # columns: [TT_x, TT_y, UL_x, UL_y]  # of a bare matrix in a .mat or .npy file
    # track_rate: 100                    # and its frames per second; also for a text file without times
    # reference_sensors: [1, 2, 4]       # on the head; used to remove its movement
    # axes: {x: forward, y: left, z: up} # where the file's coordinates grow
    # units: cm                          # mm, cm, m, um, or mm per unit
    # lateral: false                     # leave the left-right coordinate out
    # bite_plane: {recording: bite, sensors: [10, 11, 12]}  # front sensor first; or {degrees: 8}
    # sessions: [take120]                # recordings that begin a new session; each session is centred
    # confirmed: [timing]                # checks that must not stop the run: axes, placement, sensors, timing
    # sampling_point: 0.5                # where in a phone its position is read, from 0 to 1
    # drift_correction: false            # leave the sensors' drift and steps in, as the 2009 paper does
    # drift_window: 11                   # sentences that the curve of drift averages over
    # landmarks: corrected/anna          # TextGrids whose landmarks replace those found
    # grand: balanced                    # overrides roles.grand
    # example_phones: [b, g]             # each gets a figure of its own, for a paper

ema:
  cutoff_hz: 20 # of the low-pass filter
  filter_order: 5
  max_gap: 0.05 # seconds; shorter sensor gaps are interpolated

roles:
  dimensions: [1, 2] # 1: each channel alone; 2: a sensor's x and y; 3: also its z
  thresholds: [1.7] # convergence thresholds; each gets its own files
  min_tokens: 15 # a rarer phone gets no roles
  grand: auto # the reference distribution: tokens, balanced, all_frames, or auto: what suits the labels
  dependence_threshold: 0.1
  min_correlation: 0.1 # weaker correlations are pruned in 1D
  min_canonical_correlation: 0.15 # and in 2D and 3D
  significance: 0.05 # as are those that are not significant
  max_level: null # the longest list that the exhaustive search tries; null: until it converges
  memory_mb: 4000 # for one exhaustive search job
  search_jobs: 1 # jobs that share the phones of an exhaustive search
  resamples: 200 # for stability
  folds: 5 # for the held-out fit

gestures:
  definition: projection # or mview, for landmarks by the tangential speed
  threshold: 0.2 # a landmark lies where the velocity crosses this share of its peak
  praat: false # true: write each recording's landmarks and signals for Praat
  tracks: false # true: write every frame as a table
  # articulators: {l: TT}                # a sensor or channel, in place of the one that is chosen

comparisons: # tests between the values of any column of summary/tokens.tsv
  - name: style
    by: style
    # corpus: interviews                 # compare the vowels of that corpus, and not the speakers
    # levels: {careful: [clear], quick: [casual]}  # choose, order or group the values; default: each of them
    # slope: true                        # for a column of numbers; default: if it has over six values
    # interaction: group                 # does the effect depend on this column?
    # adjust_for: [rate]                 # allow for these columns
    # where: {word_position: initial}    # only these tokens; or, with ranges and exclusions:
    # where: {duration: {min: 0.05, max: 0.3}, next: {not: [r, l]}, stress: {one_of: [1, 2]}}
    # pool: true                         # one result for all the chosen phones
    # scale: speaker                     # positions as each speaker's z-scores; default: mm
    # sampling_point: 0                  # where positions are read; default: the speaker's
    # phones: [k, g]                     # only these phones, and
    # channels: [TDy]                    # these channels: fewer tests find smaller differences
    # robustness: true                   # repeat it under other filters, sampling points and speakers
    # shuffles: 2000
    # significance: 0.05                 # for all the tests together
  - name: timing
    by: style
    phones: [m, n]
    measures: [duration, plateau_duration, target_lag] # default: position and spread
    over_time: true # also test whole trajectories; default: false

figures:
  formats: [png, pdf] # and svg
  font_size: 8 # points
  # width_mm: 84                         # of every figure; default: what each needs, mostly 178
  # phones: [p, t, k]                    # the phones that the charts show; default: all

corpora: # labelled audio, one folder for each speaker
  - name: synthetic-voices
    source: demo:voices
    preset: arpabet # or timit
    test_speakers: [voice08, voice09, voice10, voice11, voice12] # default: a TEST folder, or a random quarter
    calibration_speakers: [voice06, voice07] # default: 15% of the others
    # train: false                       # only measure the vowels; then scored_by may name a trained corpus
    # speakers: {exclude: [Interviewer]} # or include
    # speaker_by: file                   # each file has speakers of its own
    # vowels: [ü]                        # labels whose spelling does not show what they are, and
    # consonants: [y]
    # front_end: whisper-base            # mfcc, wav2vec2-base, or {model: <name or folder>, layer: 4}
    # feature_table: my-features.tsv     # each phone's feature values
    # features: [high-low]               # default: each continuum that the table has a column for
    # speaker_folder: 2                  # 1: the folder holding a file names its speaker; 2: the one above
    # formant_ceiling: 8000              # in Hz; default: found for each speaker
    # audio_channel: 1                   # needed if the channels differ
    # scrambled_audio: flag              # keep files whose bytes are out of step; default: drop
    # A corpus also takes sha256, published, confirmed and the label settings of a speaker, but for words and phones.

continuum:
  engine: auto # libsvm, blocked, or auto: LIBSVM for small problems only
  threads: 8 # the most for one fit
  # memory_mb: 8000 # for one fit, kernel cache included; default: its share of the free memory
  max_training_frames: 500000
  # features:                            # add a continuum, or change the paper's place, high-low and fr-back
  #   rounding:
  #     values: [spread, neutral, rounded]
  #     codes: [1, 2, 3]                 # REGR's targets
  #     matched: [spread, rounded]       # the paper protocol gives these the baseline's recall
  #     baseline: {gamma: 0.01, c: 3}
  #     extr: {gamma: 0.01, c: 3}
  #     regr: {gamma: 0.01, c: 3, epsilon: 0.1}
  # grid: {gamma: [0.01, 0.1], c: [1, 10], epsilon: [0.1]}  # choose parameters on the calibration speakers
