"""Turns the JSON of sinter-perf into the docs' tables and charts."""
