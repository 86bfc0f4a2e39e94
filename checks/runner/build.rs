fn main() {
    // `src/system.rs` stands in for the C library.
    for flag in ["-nostdlib", "-static", "-no-pie"] {
        println!("cargo::rustc-link-arg-bins={flag}");
    }
}
