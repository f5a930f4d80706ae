"""Every stated rate beside the rate seen on data that holds nothing to find."""
