"""The operations of a wiki, and the steps that they share."""
