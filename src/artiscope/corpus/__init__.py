"""From the files of a source to tables of utterances and tokens, for tracks and audio alike."""
