"""The report, and every other file of an analysis. It lives here because it draws on all the panels."""
