"""The blocks that a section of the report is made of. It knows no analysis."""
