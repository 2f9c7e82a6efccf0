"""WOE: open extraction, learned from infoboxes (Wu 2010, chapter 5)."""
