"""What the benchmarks of the two papers share."""
