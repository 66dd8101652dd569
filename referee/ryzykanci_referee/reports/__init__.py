"""`--html`: the report of a run, as one page that needs no server and has no script."""
