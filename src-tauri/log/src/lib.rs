//! Sprag's hash-chained log: entries, chains, signatures and their store.
