"""Phones in time: roles at five points, and when each articulator is active."""
