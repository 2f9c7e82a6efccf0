"""Facts normalised against the ontology, kept in a folder, and written as RDF and OWL."""
