"""The kernel beside moocore and pygmo."""
