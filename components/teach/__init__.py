"""The presenter's and the guests' pages."""
