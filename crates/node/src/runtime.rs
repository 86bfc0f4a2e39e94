//! What a `no_std` library must bring with it.

unsafe extern "C" {
    safe fn abort() -> !;
}

/// Reaching this is a bug: no argument is meant to cause a panic.
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    abort()
}
