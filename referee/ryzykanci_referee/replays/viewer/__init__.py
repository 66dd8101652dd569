"""Games as a page draws them. Nothing here needs the web server."""
