-- The score with no corrections, so that a reason can say when one decided.
ALTER TABLE scores ADD COLUMN untaught REAL;
