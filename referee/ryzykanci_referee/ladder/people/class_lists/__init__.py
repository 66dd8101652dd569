"""Class lists: reading one, recognising its people, and giving them accounts and teams."""
