"""The look of all figures, and ways to draw them. It knows no analysis."""
