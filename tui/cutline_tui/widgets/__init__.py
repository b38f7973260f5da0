"""What features are made of, and the screen that holds them."""
