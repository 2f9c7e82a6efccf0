"""The quality experiments, each scored against labels that the caller supplies."""
