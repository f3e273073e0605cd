# A study of vowels from audio alone. Change `source` to your folder, and then: artiscope run
# Each speaker needs a folder of their own, or a tier of their own in the TextGrids.
corpora:
  - name: interviews
    source: recordings
    train: false            # measure the vowels, and train nothing
    align: english          # for recordings that have transcripts and no phone labels; remove it for another language
    # metadata: people.csv  # a column `speaker`, and one for each group, age and the like
    # speakers: {exclude: [Interviewer]}
    # speaker_by: file      # if every file has other people in it

# With metadata, ask your questions here.
# comparisons:
#   - {name: goose, by: group, phones: [uw], channels: [f2], over_time: true}
#   - {name: change, by: age, phones: [uw, ow], measures: [position]}
#   - name: merger
#     by: phone
#     levels: [aa, ao]
#     interaction: group
#     where: {stress: 1, next: {not: [r, l]}}
#     measures: [pillai, distance]
