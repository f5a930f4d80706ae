"""Plots: pages describe a `Figure`, and a `Plot` draws it. Only this package uses pyqtgraph."""
