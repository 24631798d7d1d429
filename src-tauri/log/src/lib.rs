//! Sprag's hash-chained log: entries, chains, signatures and their store. It knows nothing of packets.

mod chain;
mod entry;
pub mod pack;
pub mod secret;
mod signature;
mod store;
mod witness;

pub use chain::{Link, order, tips};
pub use entry::{
    Content, Damage, Data, Entry, Event, FORMAT, MAX_ENTRY_BYTES, day_of, hash, is_hash, random_hex,
};
pub use signature::{KeyError, NAMESPACE, PublicKey, Signed, Signer};
pub use store::{Day, Listing, Place, Store, remove_link, staged, stamp_of};
pub use witness::Witness;
