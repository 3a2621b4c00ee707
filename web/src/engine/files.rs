//! From the browser's strings and blobs to the engine's files.

use js_sys::{Array, Function, JsString, Uint8Array};
use wasm_bindgen::prelude::*;
use wavestart::{File, MAX_FILE_BYTES};
use web_sys::{Blob, FileReaderSync};

use crate::document::Source;

/// Larger texts are read like binaries: as a table of kernels, with no editor.
const MOST_EDITABLE: usize = 16 << 20;
const CHUNK: usize = 8 << 20;
/// Enough of a file to tell whether it is a binary.
const MAGIC: usize = 64;

#[wasm_bindgen]
extern "C" {
    /// wasm-bindgen's own conversion of a string copies ASCII a character at a time.
    #[wasm_bindgen(js_name = TextEncoder)]
    type Encoder;
    #[wasm_bindgen(constructor, js_class = TextEncoder)]
    fn new() -> Encoder;
    #[wasm_bindgen(method, js_class = TextEncoder)]
    fn encode(this: &Encoder, text: &JsString) -> Uint8Array;
    #[wasm_bindgen(method, js_class = TextEncoder, js_name = encodeInto)]
    fn encode_into(this: &Encoder, text: &JsString, bytes: &mut [u8]) -> Encoded;

    type Encoded;
    #[wasm_bindgen(method, getter)]
    fn read(this: &Encoded) -> u32;
    #[wasm_bindgen(method, getter)]
    fn written(this: &Encoded) -> usize;
}

/// Encodes in place, which is three times as fast. Only what ASCII would not have needed is copied.
fn utf8(text: &JsString) -> Vec<u8> {
    let (encoder, mut bytes) = (Encoder::new(), vec![0; text.length() as usize]);
    let fitted = encoder.encode_into(text, &mut bytes);
    bytes.truncate(fitted.written());
    bytes.extend(encoder.encode(&text.slice(fitted.read(), text.length())).to_vec());
    bytes
}

pub fn read(source: &Source, progress: Option<&Function>) -> Result<File, String> {
    let bytes = match source.as_text() {
        Some(text) => utf8(text),
        None if is_binary(source)? => read_start(source, size(source)?, progress)?,
        None => decode(source)?.into_bytes(),
    };
    Ok(File::new(&source.name, bytes))
}

/// The text of a dropped file, if the editor is to show it.
pub fn editable_text(source: &Source) -> Result<Option<String>, String> {
    let is_editable = !is_binary(source)? && size(source)? <= MOST_EDITABLE;
    is_editable.then(|| decode(source)).transpose()
}

/// A file of a link, which a script may have made of any bytes.
pub fn from_link(file: &File) -> Result<Source, String> {
    let parts = Array::of1(&Uint8Array::from(&file.bytes[..]));
    let blob =
        Source::new(&file.name, Blob::new_with_u8_array_sequence(&parts).unwrap_throw().into());
    Ok(editable_text(&blob)?.map_or(blob, |text| Source::text(&file.name, &text)))
}

/// A descriptor's raw bytes have no magic, but text has no run of zeros.
fn is_binary(source: &Source) -> Result<bool, String> {
    let start = File::new("", read_start(source, size(source)?.min(MAGIC), None)?);
    Ok(start.is_binary() || start.bytes.windows(3).any(|three| three == [0; 3]))
}

fn decode(source: &Source) -> Result<String, String> {
    let text = FileReaderSync::new()
        .and_then(|reader| reader.read_as_text(source.content.unchecked_ref()));
    text.map_err(|_| unreadable(source))
}

fn unreadable(source: &Source) -> String {
    format!(
        "{} cannot be read: it is a folder, or it has changed since it was opened.",
        source.name
    )
}

fn size(source: &Source) -> Result<usize, String> {
    let size = source.content.unchecked_ref::<Blob>().size();
    if size > MAX_FILE_BYTES as f64 {
        let limit = MAX_FILE_BYTES >> 20;
        return Err(format!(
            "{} has {} bytes, and the limit is {limit} MiB.",
            source.name, size as u64
        ));
    }
    Ok(size as usize)
}

fn read_start(
    source: &Source,
    length: usize,
    progress: Option<&Function>,
) -> Result<Vec<u8>, String> {
    let blob: &Blob = source.content.unchecked_ref();
    let mut bytes = vec![0; length];
    let mut done = 0;
    for chunk in bytes.chunks_mut(CHUNK) {
        let part = blob.slice_with_f64_and_f64(done as f64, (done + chunk.len()) as f64);
        let read = part.and_then(|part| FileReaderSync::new()?.read_as_array_buffer(&part));
        let read = read
            .map(|buffer| Uint8Array::new(&buffer))
            .ok()
            .filter(|read| read.length() as usize == chunk.len());
        read.ok_or_else(|| unreadable(source))?.copy_to(chunk);
        done += chunk.len();
        if let Some(progress) = progress.filter(|_| length > CHUNK) {
            let _ = progress.call1(&JsValue::NULL, &(done as f64 / length as f64).into());
        }
    }
    Ok(bytes)
}
