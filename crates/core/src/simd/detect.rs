//! Feature detection. A feature counts only if the operating system also saves its registers.

#[allow(unused_imports)]
use crate::cpu::feature::*;

/// The [`crate::cpu::feature`] bits of this processor.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
#[inline]
pub fn features() -> u32 {
    use core::sync::atomic::{AtomicU32, Ordering::Relaxed};
    const KNOWN: u32 = 1 << 31;
    static CACHE: AtomicU32 = AtomicU32::new(0);
    if CACHE.load(Relaxed) == 0 {
        CACHE.store(probe() | KNOWN, Relaxed);
    }
    CACHE.load(Relaxed) & !KNOWN
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
#[inline(always)]
pub fn features() -> u32 {
    if cfg!(target_feature = "simd128") { NEON } else { 0 }
}

/// The bit positions are those of the CPUID instruction in Intel's manual, volume 2A.
#[cfg(target_arch = "x86_64")]
#[cold]
fn probe() -> u32 {
    use core::arch::x86_64::{__cpuid, __cpuid_count, _xgetbv, CpuidResult};
    let all = |register: u32, bits: &[u32]| bits.iter().all(|bit| register >> bit & 1 == 1);

    let CpuidResult { eax: signature, ecx: basic, .. } = __cpuid(1);
    let leaf7 = (__cpuid(0).eax >= 7).then(|| __cpuid_count(7, 0));
    let (extended_b, extended_c) = leaf7.map_or((0, 0), |leaf| (leaf.ebx, leaf.ecx));
    // SAFETY: bit 27, OSXSAVE, says that XGETBV is enabled.
    let saved_state = if all(basic, &[27]) { unsafe { _xgetbv(0) as u32 } } else { 0 };

    let ssse3 = all(basic, &[9]);
    let aes = ssse3 && all(basic, &[1, 19, 25]);
    let avx2 = ssse3 && all(basic, &[28]) && all(saved_state, &[1, 2]) && all(extended_b, &[5, 8]);
    let vaes = aes && avx2 && all(extended_c, &[9, 10]);
    let avx512 = avx2 && all(saved_state, &[5, 6, 7]) && all(extended_b, &[16, 17, 30, 31]);
    let ifma = avx512 && all(extended_b, &[21]);
    let sha = ssse3 && all(extended_b, &[29]);
    let family = (signature >> 8 & 0xf) + (signature >> 20 & 0xff);

    [
        (ssse3, SSSE3),
        (aes, AES),
        (avx2, AVX2),
        (vaes, VAES),
        (avx512, AVX512),
        (ifma, IFMA),
        (sha, SHA),
        (family == 0x1a, SLOW_VECTORS),
    ]
    .into_iter()
    .fold(0, |features, (present, bit)| if present { features | bit } else { features })
}

/// NEON is part of every 64-bit Arm system that we build for. The rest is optional.
#[cfg(target_arch = "aarch64")]
#[cold]
fn probe() -> u32 {
    #[cfg(any(target_os = "linux", target_os = "android"))]
    let (aes, dit) = {
        unsafe extern "C" {
            safe fn getauxval(kind: u64) -> u64;
        }
        const AT_HWCAP: u64 = 16;
        const HWCAP_AES_AND_PMULL: u64 = 1 << 3 | 1 << 4;
        const HWCAP_DIT: u64 = 1 << 24;
        let has = |bits| getauxval(AT_HWCAP) & bits == bits;
        (has(HWCAP_AES_AND_PMULL), has(HWCAP_DIT))
    };
    // Windows does not tell whether the processor has DIT.
    #[cfg(windows)]
    let (aes, dit) = {
        #[link(name = "kernel32", kind = "raw-dylib")]
        unsafe extern "system" {
            safe fn IsProcessorFeaturePresent(feature: u32) -> i32;
        }
        const PF_ARM_V8_CRYPTO_INSTRUCTIONS_AVAILABLE: u32 = 30;
        (IsProcessorFeaturePresent(PF_ARM_V8_CRYPTO_INSTRUCTIONS_AVAILABLE) != 0, false)
    };
    // Every 64-bit iPhone has AES, and the later ones DIT.
    #[cfg(target_os = "ios")]
    let (aes, dit) = {
        use core::ffi::{c_char, c_void};
        unsafe extern "C" {
            fn sysctlbyname(
                name: *const c_char,
                value: *mut c_void,
                size: *mut usize,
                new_value: *mut c_void,
                new_size: usize,
            ) -> i32;
        }
        let (name, none) = (c"hw.optional.arm.FEAT_DIT".as_ptr(), core::ptr::null_mut());
        let (mut value, mut size) = (0i32, size_of::<i32>());
        // SAFETY: it writes at most `size` bytes to `value`, and none for a name that it lacks.
        unsafe { sysctlbyname(name, (&raw mut value).cast(), &mut size, none, 0) };
        (true, value != 0)
    };
    #[cfg(not(any(target_os = "linux", target_os = "android", target_os = "ios", windows)))]
    let (aes, dit) = (cfg!(target_feature = "aes"), cfg!(target_feature = "dit"));

    NEON | if aes { AES } else { 0 } | if dit { DIT } else { 0 }
}
