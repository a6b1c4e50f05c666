"""Lessons: data files that set up an experiment and declare its goals. See docs/lessons.md."""
