-- Migration 8 gives every store these, under other names.
DROP INDEX memories_by_expiry, memories_by_trashing, memories_by_successor;
