"""One file for each sample: spectra or counts, gathered into one table."""
