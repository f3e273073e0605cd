"""From the files of a corpus to corrected phone segments, for tracks and audio alike."""
