"""Every feature, timed through every door against a `recall` on the same store."""
