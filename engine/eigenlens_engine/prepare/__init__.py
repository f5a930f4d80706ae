"""From a dataset to the finite matrix that the methods work on."""
