"""What the reduction of camera events gives."""
