"""What a raw table means: the Schema, the proposal of one, and reading by one."""
