"""The web front: a faceted browser and the SPARQL 1.1 Protocol."""
