"""The panels that tabs are made of."""
