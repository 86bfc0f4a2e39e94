//! Background jobs.

use crate::napi::*;

/// # Safety
///
/// `exports` must be a live handle of `env`.
pub unsafe fn export(_env: Env, _exports: Value) {}
