"""A predictor as figures. A builder gives None where its figure does not apply."""
