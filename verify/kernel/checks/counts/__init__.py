"""The checks for counts. None of them takes a subject with normal noise."""
