//! From the browser's strings and blobs to the engine's files.

use js_sys::{Function, Uint8Array};
use wasm_bindgen::{JsCast, JsValue};
use wavestart::{File, MAX_FILE_BYTES};
use wavestart_web::document::Source;
use web_sys::{Blob, FileReaderSync};

/// Larger texts are read like binaries: as a table of kernels, with no editor.
const MOST_EDITABLE: usize = 16 << 20;
const CHUNK: usize = 8 << 20;
/// Enough of a file to tell whether it is a binary.
const MAGIC: usize = 64;

pub fn read(source: &Source, progress: Option<&Function>) -> Result<File, String> {
    let bytes = match source.as_text() {
        Some(text) => String::from(text).into_bytes(),
        None => read_start(source, size(source)?, progress)?,
    };
    Ok(File { name: source.name.clone(), bytes })
}

/// The text of a dropped file, if the editor is to show it.
pub fn editable_text(source: &Source) -> Result<Option<String>, String> {
    let size = size(source)?;
    let start = File { name: String::new(), bytes: read_start(source, size.min(MAGIC), None)? };
    if start.is_binary() || size > MOST_EDITABLE {
        return Ok(None);
    }
    let text = read(source, None)?.text().into_owned();
    Ok(Some(text).filter(|text| !text.contains('\0')))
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
        read.ok_or_else(|| {
            format!(
                "{} cannot be read: it is a folder, or it has changed since it was opened.",
                source.name
            )
        })?
        .copy_to(chunk);
        done += chunk.len();
        if let Some(progress) = progress.filter(|_| length > CHUNK) {
            let _ = progress.call1(&JsValue::NULL, &(done as f64 / length as f64).into());
        }
    }
    Ok(bytes)
}
