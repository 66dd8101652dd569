"""Work on a whole ladder: create, back up, restore, move, and delete an account."""
