"""The Eigenlens application: its window and its command line."""
