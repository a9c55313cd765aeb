"""Measurements of the gate itself: the changes that it catches, and the drivers that it accepts."""
