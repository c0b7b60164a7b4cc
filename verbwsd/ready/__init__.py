"""The weights that the recipes trained, tables of ids, and their cards."""
