"""Points in a plane whose labels a student spoils, and what the methods make of them."""
