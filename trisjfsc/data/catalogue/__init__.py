"""The data sets that come with the package: built in, or fetched."""
