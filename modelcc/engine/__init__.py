"""The scanner and the chart, which fill a forest. They know nothing of annotations."""
