-- A bot may be uploaded in Python.

ALTER TABLE uploads ADD COLUMN language TEXT NOT NULL DEFAULT 'javascript';
