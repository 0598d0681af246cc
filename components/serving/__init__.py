"""What lets one server answer a whole room. The pages need none of it."""
