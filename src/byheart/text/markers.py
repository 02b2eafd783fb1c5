"""The lines between which `byheart install` puts its own rules into a user's file."""

START = "<!-- byheart:start -->"
END = "<!-- byheart:end -->"
