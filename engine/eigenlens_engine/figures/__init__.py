"""The figures that several methods share. They know no method's insides."""
