"""The log's file: the only code that knows SQL, or how a long entry is paged."""
