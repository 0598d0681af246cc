"""A live room: followers' screens show the presenter's scene, and take their predictions."""
