"""The sections of the benchmark. The first line of a section's docstring is its heading."""
