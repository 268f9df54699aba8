-- JSON: what the seat did to the others. Null where the game has no such thing, or its replay was gone before this.
ALTER TABLE seats ADD COLUMN deeds TEXT;
