"""The parts of the window: session, controls, plots and panels."""
