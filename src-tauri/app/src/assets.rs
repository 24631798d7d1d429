//! Where the window's pages come from.

#![allow(clippy::exit, reason = "Tauri's macro expands to one")]

use tauri::plugin::{Builder, TauriPlugin};

/// The content security policy stops a page's requests, but not its going to another address.
pub fn stay_on_own_pages() -> TauriPlugin<tauri::Wry> {
    let own = if cfg!(windows) { ("http", Some("tauri.localhost")) } else { ("tauri", Some("localhost")) };
    Builder::new("own-pages").on_navigation(move |_, url| (url.scheme(), url.host_str()) == own).build()
}

/// A packaged app carries its pages.
#[cfg(not(all(dev, debug_assertions)))]
pub fn context() -> tauri::Context {
    tauri::generate_context!()
}

/// A development build reads `ui/dist` as it runs, so Rust compiles without it and a change to the
/// pages needs no new link.
#[cfg(all(dev, debug_assertions))]
pub fn context() -> tauri::Context {
    use std::{borrow::Cow, fs, iter, path::Path};
    use tauri::utils::assets::{AssetKey, AssetsIter, CspHash};

    struct OnDisk;

    impl tauri::Assets<tauri::Wry> for OnDisk {
        fn get(&self, key: &AssetKey) -> Option<Cow<'_, [u8]>> {
            let name = Some(key.as_ref().trim_start_matches('/')).filter(|name| !name.contains(".."))?;
            fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("ui/dist").join(name)).ok().map(Cow::Owned)
        }

        fn iter(&self) -> Box<AssetsIter<'_>> {
            Box::new(iter::empty())
        }

        fn csp_hashes(&self, _: &AssetKey) -> Box<dyn Iterator<Item = CspHash<'_>> + '_> {
            Box::new(iter::empty())
        }
    }

    tauri::generate_context!(assets = OnDisk)
}
