"""The recipe for the networks in verbwsd/ready."""
