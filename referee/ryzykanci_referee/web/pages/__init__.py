"""The pages. They only read: their forms call the API."""
