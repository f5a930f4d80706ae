"""New features from columns, texts and camera events."""
