//! The S-box as a circuit, for any word whose bits belong to different bytes.
//!
//! A byte is spread over eight planes, with its least significant bit in plane 0. The circuit is
//! that of Boyar and Peralta, "A new combinational logic minimization technique with applications
//! to cryptology" (2010), and the signals have that paper's names.
//!
//! The S-box ends by adding [`AFFINE_CONSTANT`], which these functions leave out. A state with one
//! value in every byte passes unchanged through ShiftRows and MixColumns, so the caller can add it
//! to a round key once instead.

use crate::simd::block::Blocks;
use core::ops::{BitAnd, BitXor};

pub const AFFINE_CONSTANT: u8 = 0x63;

/// What the circuit's wires carry: an integer, or a [`Plane`].
pub trait Word: Copy + BitXor<Output = Self> + BitAnd<Output = Self> {}
impl<W: Copy + BitXor<Output = W> + BitAnd<Output = W>> Word for W {}

/// A vector with its token, so that it can have operators.
#[derive(Clone, Copy)]
pub struct Plane<S: Blocks>(pub S, pub S::Vector);

impl<S: Blocks> BitXor for Plane<S> {
    type Output = Self;
    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        Self(self.0, self.0.xor(self.1, other.1))
    }
}

impl<S: Blocks> BitAnd for Plane<S> {
    type Output = Self;
    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0, self.0.and(self.1, other.1))
    }
}

/// `S(x) ^ AFFINE_CONSTANT`, in 32 ANDs and 83 XORs.
#[inline(always)]
pub fn sub_bytes<W: Word>(planes: [W; 8]) -> [W; 8] {
    let [x7, x6, x5, x4, x3, x2, x1, x0] = planes;

    // The top linear layer: into a tower of fields.
    let y14 = x3 ^ x5;
    let y13 = x0 ^ x6;
    let y9 = x0 ^ x3;
    let y8 = x0 ^ x5;
    let t0 = x1 ^ x2;
    let y1 = t0 ^ x7;
    let y4 = y1 ^ x3;
    let y12 = y13 ^ y14;
    let y2 = y1 ^ x0;
    let y5 = y1 ^ x6;
    let y3 = y5 ^ y8;
    let t1 = x4 ^ y12;
    let y15 = t1 ^ x5;
    let y20 = t1 ^ x1;
    let y6 = y15 ^ x7;
    let y10 = y15 ^ t0;
    let y11 = y20 ^ y9;
    let y7 = x7 ^ y11;
    let y17 = y10 ^ y11;
    let y19 = y10 ^ y8;
    let y16 = t0 ^ y11;
    let y21 = y13 ^ y16;
    let y18 = x0 ^ y16;

    // The norm, in GF(16).
    let t2 = y12 & y15;
    let t3 = y3 & y6;
    let t4 = t3 ^ t2;
    let t5 = y4 & x7;
    let t6 = t5 ^ t2;
    let t7 = y13 & y16;
    let t8 = y5 & y1;
    let t9 = t8 ^ t7;
    let t10 = y2 & y7;
    let t11 = t10 ^ t7;
    let t12 = y9 & y11;
    let t13 = y14 & y17;
    let t14 = t13 ^ t12;
    let t15 = y8 & y10;
    let t16 = t15 ^ t12;
    let t17 = t4 ^ t14;
    let t18 = t6 ^ t16;
    let t19 = t9 ^ t14;
    let t20 = t11 ^ t16;
    let t21 = t17 ^ y20;
    let t22 = t18 ^ y19;
    let t23 = t19 ^ y21;
    let t24 = t20 ^ y18;

    // Its inverse.
    let t25 = t21 ^ t22;
    let t26 = t21 & t23;
    let t27 = t24 ^ t26;
    let t28 = t25 & t27;
    let t29 = t28 ^ t22;
    let t30 = t23 ^ t24;
    let t31 = t22 ^ t26;
    let t32 = t31 & t30;
    let t33 = t32 ^ t24;
    let t34 = t23 ^ t33;
    let t35 = t27 ^ t33;
    let t36 = t24 & t35;
    let t37 = t36 ^ t34;
    let t38 = t27 ^ t36;
    let t39 = t29 & t38;
    let t40 = t25 ^ t39;

    // The products that make up the inverse in GF(256).
    let t41 = t40 ^ t37;
    let t42 = t29 ^ t33;
    let t43 = t29 ^ t40;
    let t44 = t33 ^ t37;
    let t45 = t42 ^ t41;
    let z0 = t44 & y15;
    let z1 = t37 & y6;
    let z2 = t33 & x7;
    let z3 = t43 & y16;
    let z4 = t40 & y1;
    let z5 = t29 & y7;
    let z6 = t42 & y11;
    let z7 = t45 & y17;
    let z8 = t41 & y10;
    let z9 = t44 & y12;
    let z10 = t37 & y3;
    let z11 = t33 & y4;
    let z12 = t43 & y13;
    let z13 = t40 & y5;
    let z14 = t29 & y2;
    let z15 = t42 & y9;
    let z16 = t45 & y14;
    let z17 = t41 & y8;

    // The bottom linear layer: out of the tower, and the S-box's matrix.
    let t46 = z15 ^ z16;
    let t47 = z10 ^ z11;
    let t48 = z5 ^ z13;
    let t49 = z9 ^ z10;
    let t50 = z2 ^ z12;
    let t51 = z2 ^ z5;
    let t52 = z7 ^ z8;
    let t53 = z0 ^ z3;
    let t54 = z6 ^ z7;
    let t55 = z16 ^ z17;
    let t56 = z12 ^ t48;
    let t57 = t50 ^ t53;
    let t58 = z4 ^ t46;
    let t59 = z3 ^ t54;
    let t60 = t46 ^ t57;
    let t61 = z14 ^ t57;
    let t62 = t52 ^ t58;
    let t63 = t49 ^ t58;
    let t64 = z4 ^ t59;
    let t65 = t61 ^ t62;
    let t66 = z1 ^ t63;
    let s0 = t59 ^ t63;
    let s6 = t56 ^ t62;
    let s7 = t48 ^ t60;
    let t67 = t64 ^ t65;
    let s3 = t53 ^ t66;
    let s4 = t51 ^ t66;
    let s5 = t47 ^ t65;
    let s1 = t64 ^ s3;
    let s2 = t55 ^ t67;

    [s7, s6, s5, s4, s3, s2, s1, s0]
}

/// The inverse of [`sub_bytes`]. That is a field inversion and then a matrix, so undoing the matrix
/// after it leaves the inversion, and undoing the matrix before it too gives the inverse.
#[inline(always)]
pub fn inverse_sub_bytes<W: Word>(planes: [W; 8]) -> [W; 8] {
    undo_matrix(sub_bytes(undo_matrix(planes)))
}

/// Bit `i` becomes the sum of bits `i + 2`, `i + 5` and `i + 7`. Bits `i` and `i + 3` share a pair.
#[inline(always)]
fn undo_matrix<W: Word>([b0, b1, b2, b3, b4, b5, b6, b7]: [W; 8]) -> [W; 8] {
    let (b25, b36, b47, b03, b14) = (b2 ^ b5, b3 ^ b6, b4 ^ b7, b0 ^ b3, b1 ^ b4);
    [b25 ^ b7, b36 ^ b0, b47 ^ b1, b25 ^ b0, b36 ^ b1, b47 ^ b2, b03 ^ b5, b14 ^ b6]
}
