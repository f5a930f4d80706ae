"""What saved models share. A model is applied to new data without the data that it was fitted on."""
