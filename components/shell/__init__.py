"""What surrounds every frame: navigation, presenting, sharing and export."""
