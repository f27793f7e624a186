"""One module of routes for each feature. `web.app.FEATURES` lists them."""
