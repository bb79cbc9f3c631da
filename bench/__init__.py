"""Benchmarks. `make bench B=NAME DATA=FOLDER` runs the module NAME."""
