"""One file for each area. Its `CLAIMS` are found by the benchmark and by the tests without being listed."""
