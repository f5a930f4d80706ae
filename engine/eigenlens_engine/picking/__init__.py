"""Rankings, mRMR and searches on any rows: `pick(fit_problem(rows, preparation)[1], plan)`, also inside a fold."""
