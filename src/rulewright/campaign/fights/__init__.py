"""Fights in a campaign: `setup`, `taps`, `viewing`, `foes` and `wounds` hold the use cases."""
