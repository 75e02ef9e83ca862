//! The one module that talks to JavaScript. `client/web/host.js` is the other side.
#![allow(unsafe_code)]

use serde_json::Value;

unsafe extern "C" {
    safe fn host_now() -> f64;
    /// Runs a request in JSON, with any bytes that go with it. Returns the length of the answer.
    fn host_call(request: *const u8, length: usize, bytes: *const u8, count: usize) -> usize;
    /// Takes the next event. Returns its length, or 0 if there is none.
    safe fn host_poll() -> usize;
    /// Copies the latest answer or event.
    fn host_read(into: *mut u8);
}

/// The page's monotonic clock, in milliseconds.
pub fn now() -> f64 {
    host_now()
}

pub fn call(request: &Value, bytes: &[u8]) -> Vec<u8> {
    let request = request.to_string();
    // SAFETY: both slices outlive the call, and the host only reads them.
    read(unsafe { host_call(request.as_ptr(), request.len(), bytes.as_ptr(), bytes.len()) })
}

pub fn poll() -> Vec<u8> {
    read(host_poll())
}

fn read(length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    if length > 0 {
        // SAFETY: the host writes exactly the length that it has just given.
        unsafe { host_read(bytes.as_mut_ptr()) };
    }
    bytes
}

/// `wingbeat.verify(bytes)` on the page: this build's verdict on a replay file.
#[unsafe(no_mangle)]
extern "C" fn verify_replay() {
    let file = call(&serde_json::json!({ "op": "replay" }), &[]);
    let verdict = wingbeat_shared::replay::verify_file(&file).unwrap_or_else(|why| why.to_string());
    call(
        &serde_json::json!({ "op": "verdict", "verdict": verdict }),
        &[],
    );
}
