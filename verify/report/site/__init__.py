"""The report: a static site, made from a run, that opens from disk."""

from verify.report.site.building import Plan, Site, build, plan
from verify.report.site.folder import check_folder, publish
