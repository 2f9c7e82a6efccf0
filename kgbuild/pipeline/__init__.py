"""A build: stages that map over shards and reduce in DuckDB, and resume where they stopped."""
