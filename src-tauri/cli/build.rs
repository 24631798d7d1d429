//! Links the command at a fixed address on Linux. Relocating its 35,000 pointers at every start would
//! take longer than most commands do. Libraries, stack and heap are still placed at random.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if env::var("TARGET").is_ok_and(|target| target.ends_with("-linux-gnu")) {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
