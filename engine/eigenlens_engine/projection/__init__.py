"""Principal components and Fisher's discriminant."""
