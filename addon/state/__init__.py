"""What is stored in the .blend file about a take, and how its frames map to the scene's."""
