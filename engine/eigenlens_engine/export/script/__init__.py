"""An analysis as a Python script on pandas, scikit-learn and mrmr-selection."""
