"""Pictures with their maps, on Explore, Suspect rows and Model."""
