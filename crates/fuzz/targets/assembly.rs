#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| wavestart_fuzz::assembly(bytes));
