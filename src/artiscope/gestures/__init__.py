"""Each consonant's gesture: when it starts and ends, how far and fast it goes, and how it overlaps with others."""
