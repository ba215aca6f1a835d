"""Files in, numbers out; and results written beside the user's own columns."""

from verify.tables.function import read_tabulated, tabulate
from verify.tables.read import read_table
from verify.tables.table import Column, Table
from verify.tables.write import write_results
