"""The papers' values beside ours."""
