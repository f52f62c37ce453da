#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| rabona_fuzz::simspark(data));
