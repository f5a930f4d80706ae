"""Two classes compared feature by feature: fold changes, tests and the volcano plot."""
