"""Instruments' files. A reader here returns spectra, and `sources.spectra` makes one table of them."""
