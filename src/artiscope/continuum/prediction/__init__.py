"""`artiscope predict`: trained continuums applied to new audio."""
