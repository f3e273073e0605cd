"""Gaussians, their divergence, and resampling: the statistics that several analyses share."""
