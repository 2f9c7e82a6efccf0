"""Kylin: extractors that learn from infoboxes to read attribute values out of prose."""
