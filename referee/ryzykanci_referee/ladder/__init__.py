"""A ladder: submissions, matchmaking, ratings and finals, all kept in one database."""
