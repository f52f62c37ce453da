//! Numbers on the wire.

/// Rounds to the nearest integer, ties to even, by adding a number too large to keep a fraction.
/// `f64::round_ties_even` is a library call on baseline x86-64.
#[inline]
pub(crate) fn nearest_integer(value: f64) -> f64 {
    const SHIFT: f64 = (1_u64 << 52) as f64;
    if value.abs() < SHIFT { (value.abs() + SHIFT - SHIFT).copysign(value) } else { value }
}

/// Appends a number with `DECIMALS` decimals. This is several times faster than `write!`.
pub fn push_fixed<const DECIMALS: u32>(out: &mut Vec<u8>, value: f64) {
    let scale = 10_u64.pow(DECIMALS);
    let units = nearest_integer(value.abs() * scale as f64) as u64;
    if value.is_sign_negative() {
        out.push(b'-');
    }
    out.extend(itoa::Buffer::new().format(units / scale).as_bytes());
    out.push(b'.');
    // The leading one keeps the fraction's leading zeros.
    out.extend(&itoa::Buffer::new().format(scale + units % scale).as_bytes()[1..]);
}
