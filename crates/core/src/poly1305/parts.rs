//! A message whose parts are summed apart, each from zero. Since each block multiplies all before
//! it by r, a part of n blocks with the sum h' takes h to h r^n + h'.

use super::{Number, Poly1305, add, fold};

impl Poly1305 {
    pub fn begin_part(&mut self) {
        self.h = [0; 3];
    }

    /// Goes on as if it had taken in the `length` bytes that `part` did.
    pub fn join(&mut self, part: &Self, length: u64) {
        let (mut blocks, mut power) = (length.div_ceil(16), [self.r[0], self.r[1], 0]);
        while blocks > 0 {
            if blocks & 1 == 1 {
                self.h = multiply(self.h, power);
            }
            (blocks, power) = (blocks >> 1, multiply(power, power));
        }
        self.h = fold(add(self.h, part.h));
    }
}

/// For any two numbers: a power of r is not clamped.
fn multiply(a: Number, b: Number) -> Number {
    // Each factor is below 5 * 2^128, so the fifth word is below 25 and the sixth is zero.
    let mut product = [0; 6];
    for i in 0..3 {
        let mut carry = 0;
        for j in 0..3 {
            (product[i + j], carry) = a[i].carrying_mul_add(b[j], product[i + j], carry);
        }
        product[i + 3] = carry;
    }
    // What lies above 2^130 counts five times: four times as it stands, and once shifted down.
    let [p0, p1, p2, p3, p4, _] = product;
    let high = [p2 >> 2 | p3 << 62, p3 >> 2 | p4 << 62, p4 >> 2];
    fold(add(add([p0, p1, p2 & 3], [p2 & !3, p3, p4]), high))
}
