"""What `analyse` gives. All of it but the persons can be stored."""
