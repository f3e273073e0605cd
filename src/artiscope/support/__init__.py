"""What every part needs: files, arrays, limits, and the base of all settings and outputs."""
