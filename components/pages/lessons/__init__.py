"""The Lessons page, and the bar that plays a lesson on any other."""
