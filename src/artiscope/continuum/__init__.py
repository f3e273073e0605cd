"""Articulatory feature continuums (Scharenborg and Wan, 2007)."""
