"""The web page: `page/` <-> `server` -> `desk` -> a `Station`, which reports to the `board`."""
