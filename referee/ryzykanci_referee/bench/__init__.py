"""What `ryzykanci bench` measures."""
