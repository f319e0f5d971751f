"""Measurements that the docs quote: speed, and the calibration of the statistics."""
