"""What every layer speaks of: datasets, notices, errors, result tables and figures."""
