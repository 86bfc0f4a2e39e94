//! Tells the linker what a library without `std` needs on each system. See `src/runtime.rs`.

fn main() {
    let target = std::env::var("TARGET").expect("Cargo names the target");
    let arguments: &[&str] = if target.ends_with("-msvc") {
        &["/NOENTRY", "/NODEFAULTLIB"]
    } else if target.contains("-apple-") {
        // The host supplies the Node-API functions.
        &["-undefined", "dynamic_lookup", "-lSystem"]
    } else {
        &[]
    };
    for argument in arguments {
        println!("cargo::rustc-link-arg-cdylib={argument}");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
