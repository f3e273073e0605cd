"""The figures of the continuums."""
