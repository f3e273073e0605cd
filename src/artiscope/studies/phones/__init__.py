"""Everything about one phone: where it lies, what pulls on it, whether it is two things, and its tokens."""
