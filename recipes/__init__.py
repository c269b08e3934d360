"""How the bundled files are made. Nothing here is installed."""
