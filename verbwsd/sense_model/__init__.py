"""Judge any described sense against a context, with a sense network's vectors."""
