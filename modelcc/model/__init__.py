"""`Element`, the annotations, and the reading of classes into frozen, checked records."""
