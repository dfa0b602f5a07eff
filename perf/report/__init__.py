"""Turns the JSON of sinter-perf and sinter-perf-mpi into the docs' tables and charts."""
