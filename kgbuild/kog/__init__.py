"""The Kylin Ontology Generator: an ontology induced from infoboxes (Wu 2010, chapter 3)."""
