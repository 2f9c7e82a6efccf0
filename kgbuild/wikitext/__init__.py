"""A page as infoboxes, categories, and prose with link spans."""
