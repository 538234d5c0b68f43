"""What ought to happen. Pure: no I/O, no clock, no model."""
