"""What the API returns: dicts ready for JSON, whose fields are also typed attributes."""
