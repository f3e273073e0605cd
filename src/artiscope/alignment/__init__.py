"""Phone labels from a transcript, by forced alignment."""
