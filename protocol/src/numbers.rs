//! Numbers on the wire.

/// Rounds to the nearest integer, ties to even, by adding a number too large to keep a fraction.
/// `f64::round_ties_even` is a library call on baseline x86-64.
#[inline]
pub(crate) fn nearest_integer(value: f64) -> f64 {
    const SHIFT: f64 = (1_u64 << 52) as f64;
    if value.abs() < SHIFT { (value.abs() + SHIFT - SHIFT).copysign(value) } else { value }
}

/// Appends a number with `DECIMALS` decimals, at most seven. This is several times faster than `write!`.
#[inline]
pub fn push_fixed<const DECIMALS: u32>(out: &mut Vec<u8>, value: f64) {
    let scale = 10_u64.pow(DECIMALS);
    let units = nearest_integer(value.abs() * scale as f64) as u64;
    // Signs are too random for a branch.
    out.push(b'-');
    out.truncate(out.len() - usize::from(value.is_sign_positive()));
    match units / scale {
        digit @ ..10 => out.push(b'0' + digit as u8),
        whole => out.extend(itoa::Buffer::new().format(whole).as_bytes()),
    }
    let (mut text, mut fraction) = ([b'.'; 8], (units % scale) as u32);
    for digit in text[1..=DECIMALS as usize].iter_mut().rev() {
        (*digit, fraction) = (b'0' + (fraction % 10) as u8, fraction / 10);
    }
    out.extend(&text[..=DECIMALS as usize]);
}

/// The fast path for a number such as `-12.34` that ends at a space, a closing parenthesis or the
/// end. Returns it after the rest of the input. Its one division rounds exactly as `str::parse` does.
#[inline(always)]
pub fn plain_decimal(input: &[u8]) -> Option<(&[u8], f64)> {
    /// Up to this many digits, a double holds every integer.
    const MAX_DIGITS: usize = 15;
    const POWERS_OF_TEN: [f64; MAX_DIGITS + 1] =
        [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];
    let is_negative = input.first() == Some(&b'-');
    let (mut rest, mut mantissa) = (&input[usize::from(is_negative)..], 0_i64);
    let mut take_digits = |text: &mut &[u8]| {
        let before = text.len();
        while let [digit @ b'0'..=b'9', after @ ..] = *text {
            mantissa = mantissa.wrapping_mul(10).wrapping_add(i64::from(digit - b'0'));
            *text = after;
        }
        before - text.len()
    };
    let (whole_digits, mut decimals) = (take_digits(&mut rest), 0);
    if let [b'.', after @ ..] = rest {
        rest = after;
        decimals = take_digits(&mut rest);
    }
    let has_ended = matches!(rest, [] | [b' ' | b')', ..]);
    (has_ended && (1..=MAX_DIGITS).contains(&(whole_digits + decimals))).then(|| {
        let magnitude = mantissa as f64 / POWERS_OF_TEN[decimals];
        (rest, f64::from_bits(magnitude.to_bits() | u64::from(is_negative) << 63))
    })
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn the_fast_path_reads_what_the_standard_library_does(text in -1e7..1e7, decimals in 0..12_usize) {
        let text = format!("{text:.decimals$}");
        let expected = (text.bytes().filter(u8::is_ascii_digit).count() <= 15).then(|| text.parse::<f64>().unwrap());
        assert_eq!(plain_decimal(text.as_bytes()).map(|(_, value)| value.to_bits()), expected.map(f64::to_bits));
    }
}
