"""The table of tokens, with their context and the user's own columns."""
