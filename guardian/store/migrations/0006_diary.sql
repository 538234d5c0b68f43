-- Shared by the memories of one import, of any number of files. Those of earlier formats have only their source.
ALTER TABLE memories ADD COLUMN import_id INTEGER;
