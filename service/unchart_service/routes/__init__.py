"""One file a group of routes. `app.py` lists them."""
