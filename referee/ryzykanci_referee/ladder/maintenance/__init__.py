"""Work on a whole ladder: create, back up, restore, move, change settings, delete an account."""
