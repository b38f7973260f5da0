"""The terminal itself: what it can show, what it sends, and how few bytes it is sent."""
