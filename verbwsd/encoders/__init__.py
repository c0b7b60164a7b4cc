"""Networks that turn a verb in its sentence, or a description of a sense, into a vector."""
