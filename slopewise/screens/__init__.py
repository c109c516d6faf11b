"""What each page puts on the stage, for any host."""
