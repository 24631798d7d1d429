//! Stopping work from another thread.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError, Weak};

type Wake = dyn Fn() + Send + Sync;

/// A token that ends running commands. Clones share one state, and cancelling is final.
#[derive(Clone, Default)]
pub struct Cancel(Arc<Shared>);

struct Shared {
    cancelled: AtomicBool,
    listeners: Mutex<Vec<Weak<Wake>>>,
    arm: fn(Cancel),
    armed: Once,
}

impl Default for Shared {
    fn default() -> Self {
        Self { cancelled: AtomicBool::new(false), listeners: Mutex::default(), arm: drop, armed: Once::new() }
    }
}

/// Keeps a callback registered until dropped.
#[must_use]
pub struct Listener {
    _wake: Arc<Wake>,
}

impl Cancel {
    pub fn new() -> Self {
        Self::default()
    }

    /// Calls `arm` once, when something first waits on the token. A command that starts no
    /// process then never pays for a signal handler.
    pub fn armed_by(arm: fn(Cancel)) -> Self {
        Self(Arc::new(Shared { arm, ..Shared::default() }))
    }

    pub fn cancel(&self) {
        self.0.cancelled.store(true, Ordering::SeqCst);
        let listeners = std::mem::take(&mut *self.listeners());
        listeners.iter().filter_map(Weak::upgrade).for_each(|wake| wake());
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.cancelled.load(Ordering::SeqCst)
    }

    /// Calls `wake` on cancellation. Check [`Self::is_cancelled`] afterwards for one that came before.
    pub fn listen(&self, wake: impl Fn() + Send + Sync + 'static) -> Listener {
        self.0.armed.call_once(|| (self.0.arm)(self.clone()));
        let wake: Arc<Wake> = Arc::new(wake);
        let mut listeners = self.listeners();
        listeners.retain(|listener| listener.strong_count() > 0);
        listeners.push(Arc::downgrade(&wake));
        Listener { _wake: wake }
    }

    fn listeners(&self) -> MutexGuard<'_, Vec<Weak<Wake>>> {
        self.0.listeners.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl std::fmt::Debug for Cancel {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Cancel").field(&self.is_cancelled()).finish()
    }
}
