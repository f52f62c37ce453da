//! The motions are embedded, so a change to any of them must rebuild the crate.

fn main() {
    println!("cargo::rerun-if-changed=motions");
    println!("cargo::rerun-if-changed=training");
    println!("cargo::rerun-if-changed=values");
    println!("cargo::rerun-if-changed=viewer/page");
}
