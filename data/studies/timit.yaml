# Continuums of height, backness and place, from the free TIMIT sample: 16 speakers of American English.
# The first run downloads it (22 MB). It is CC BY-NC-SA, from the Linguistic Data Consortium.
#
#   artiscope run
#   artiscope predict results/continuum/timit-sample recordings/*.wav --align english
corpora:
  - name: timit-sample
    source: https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora/timit.zip
    preset: timit
