from afflict.audit.export.jsonl import *  # noqa: F403
