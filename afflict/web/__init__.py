"""The web page and the HTTP API. The server only routes: worker processes read and write."""
