"""From a filled chart to the readings that users get."""
