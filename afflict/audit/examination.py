from afflict.audit.verify.examination import Examination  # noqa: F401
