"""From a timeline and stated values to verdicts."""
