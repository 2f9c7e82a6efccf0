"""Oxigraph and Fuseki, behind one small protocol."""
