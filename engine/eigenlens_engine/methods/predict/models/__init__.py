"""The models. Each is fitted to prepared values, and is then plain arrays."""
