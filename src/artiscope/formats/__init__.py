"""A file in, a plain record out: one module per format."""
