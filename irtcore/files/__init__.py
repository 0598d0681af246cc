"""Reading and writing item banks and responses."""
