"""Starting the site: its first data, its first administrator and its processes."""
