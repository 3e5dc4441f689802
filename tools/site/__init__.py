"""The static site. Its scripts only display what Python computed."""
