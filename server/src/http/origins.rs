//! Which web pages may call. Any page can make a browser post to a loopback port, and can rebind its
//! own name to that port, but it cannot forge the `Origin` header.

use hyper::HeaderMap;
use hyper::header::{self, HeaderValue};
use tonic::Status;

/// How long a browser may keep the answer to a preflight request, in seconds.
const PREFLIGHT_TIME: u32 = 7200;

/// The headers that let the page read the response, if the request comes from one.
pub(super) fn admit(allowed: &[String], request: &HeaderMap) -> Result<HeaderMap, Status> {
    let mut headers = HeaderMap::new();
    let Some(origin) = request.get(header::ORIGIN) else { return Ok(headers) };
    let site = origin.to_str().unwrap_or_default();
    if !allowed.iter().any(|it| it == "*" || it.trim_end_matches('/').eq_ignore_ascii_case(site)) {
        return Err(Status::permission_denied(format!("--allow-origin does not list {origin:?}")));
    }
    headers.insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, origin.clone());
    headers.insert(header::ACCESS_CONTROL_EXPOSE_HEADERS, HeaderValue::from_static("*"));
    headers.insert(header::VARY, header::ORIGIN.into());
    if let Some(asked) = request.get(header::ACCESS_CONTROL_REQUEST_HEADERS) {
        headers.insert(header::ACCESS_CONTROL_ALLOW_HEADERS, asked.clone());
        headers.insert(header::ACCESS_CONTROL_ALLOW_METHODS, HeaderValue::from_static("POST"));
        headers.insert(header::ACCESS_CONTROL_MAX_AGE, PREFLIGHT_TIME.into());
    }
    Ok(headers)
}
