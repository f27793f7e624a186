"""The web app: a thin face on `campaign`."""
