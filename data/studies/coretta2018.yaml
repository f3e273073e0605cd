# Ultrasound of ten Italian speakers, by Stefano Coretta (2018), under CC BY 4.0. See docs/ultrasound-study.md.
analyses: [roles, gestures]
every_speaker: {preset: aaa-dlc, metadata: metadata.csv}
speakers:
  - {name: it01, source: recordings/it01}
  - {name: it02, source: recordings/it02}
  - {name: it03, source: recordings/it03}
  - {name: it05, source: recordings/it05}
  - {name: it07, source: recordings/it07}
  - {name: it09, source: recordings/it09}
  - {name: it11, source: recordings/it11}
  - {name: it12, source: recordings/it12}
  - {name: it13, source: recordings/it13}
  - {name: it14, source: recordings/it14}

roles:
  dimensions: [1]
  min_tokens: 10 # one speaker said each stop only twelve times

comparisons:
  - name: vowel
    by: voicing # of the word's second consonant
    levels: [voiced, voiceless]
    where: {next: [t, d, k, g]}
    pool: true
    adjust_for: [vowel, place]
    measures: [duration]
  - name: stop
    by: voicing
    levels: [voiced, voiceless]
    phones: [t, d, k, g]
    pool: true
    adjust_for: [vowel, place]
    measures: [duration]
  - name: root
    by: voicing
    levels: [voiced, voiceless]
    phones: [t, d, k, g]
    pool: true
    adjust_for: [vowel, place]
    sampling_point: 0 # as the closure begins
    channels: [TRx]
    measures: [position]
